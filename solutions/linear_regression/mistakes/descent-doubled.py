"""The steps are twice too long.

Differentiating the square gives a 2, but the half in the cost cancels it.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - 2 * alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
