"""The steps are m times too long.

The gradient is a sum over the examples, but it should be their average.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y)
        history.append(compute_cost(X, y, theta))
    return theta, history
