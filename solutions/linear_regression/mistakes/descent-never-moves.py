"""theta comes back as it went in.

The steps never reach the theta that you return. Check where the update is stored.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        moved = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
