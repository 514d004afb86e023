"""The descent works for one feature only.

It is right when X has two columns, and not when it has more. Every parameter needs its update.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    theta = theta.copy()
    history = []
    for _ in range(num_iters):
        gradient = X.T @ (X @ theta - y) / len(y)
        theta[:2] -= alpha * gradient[:2]
        history.append(compute_cost(X, y, theta))
    return theta, history


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    theta = theta.copy()
    history = []
    for _ in range(num_iters):
        errors = theta[0] + theta[1] * X[:, 1] - y
        theta[:2] -= alpha * X[:, :2].T @ errors / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        errors = theta[0] + theta[1] * X[:, 1] - y
        theta = theta[:2] - alpha * X[:, :2].T @ errors / len(y)
        history.append(np.mean(errors**2) / 2)
    return theta, history


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        gradient = X.T @ (X @ theta - y) / len(y)
        theta = theta[:2] - alpha * gradient[:2]
        history.append(compute_cost(X, y, theta))
    return theta, history
