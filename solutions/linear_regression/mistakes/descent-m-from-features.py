"""The gradient is divided by the wrong count.

m is the number of examples, one for each row. Yours depends on the number of columns.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / X.shape[1]
        history.append(compute_cost(X, y, theta))
    return theta, history


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / X.size
        history.append(compute_cost(X, y, theta))
    return theta, history
