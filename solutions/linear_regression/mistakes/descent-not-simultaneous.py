"""The parameters are not updated simultaneously.

Each parameter is moved using the ones that have already moved in this step. Work out every slope
before you change any. Note that temp = theta makes no copy: both names are then one array.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    theta = theta.copy()
    history = []
    for _ in range(num_iters):
        for j in range(len(theta)):
            theta[j] -= alpha * (X @ theta - y) @ X[:, j] / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    theta = theta.copy()
    history = []
    for _ in range(num_iters):
        for j in range(2):
            theta[j] -= alpha * (X @ theta - y) @ X[:, j] / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
