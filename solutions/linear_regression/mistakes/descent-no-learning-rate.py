"""The learning rate is left out.

Each step is as long as the whole gradient. Where does alpha come in?
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
