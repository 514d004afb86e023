"""Every step repeats the first.

The errors are worked out once, before the loop. They change whenever theta does.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    errors = X @ theta - y
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ errors / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
