"""Every parameter moves by the same amount.

The gradient is summed down to one number, but each parameter has its own slope. Print its shape:
it should be (n,).
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * np.sum(X.T @ (X @ theta - y) / len(y))
        history.append(compute_cost(X, y, theta))
    return theta, history
