"""The steps are half as long as they should be.

The half in the cost cancels when the square is differentiated, so it is not in the update.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha / 2 * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
