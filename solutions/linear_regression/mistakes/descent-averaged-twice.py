"""The steps are m times too short.

The gradient is divided by m twice. A mean already divides by the number of examples.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
