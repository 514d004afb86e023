"""The starting theta is ignored.

The descent sets out from its own values. It should start from the theta that is passed in.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    theta = np.full(X.shape[1], START)
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history


START = 0.0


# %%
START = 1.0
