"""theta turns into a table.

A column minus a flat vector is broadcast to an m by m table. Print the shape of your errors: it
should be (m,).
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    theta = theta.reshape(-1, 1)
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
