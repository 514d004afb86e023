"""It takes one step too few.

Count the turns of your loop. range(1, n) has only n − 1 of them.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(1, num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
