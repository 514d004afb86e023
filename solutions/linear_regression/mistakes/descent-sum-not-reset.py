"""Earlier gradients pile up in later steps.

The first step is right, but a running sum is never set back to zero between steps.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    total = 0
    history = []
    for _ in range(num_iters):
        total = total + X.T @ (X @ theta - y)
        theta = theta - alpha * total / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    total = 0
    history = []
    for _ in range(num_iters):
        total = (total + X.T @ (X @ theta - y)) / len(y)
        theta = theta - alpha * total
        history.append(compute_cost(X, y, theta))
    return theta, history
