"""The steps are m² times too long.

The gradient is multiplied by m where it should be divided. Look at the brackets.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * len(y) * X.T @ (X @ theta - y)
        history.append(compute_cost(X, y, theta))
    return theta, history
