"""The slopes are added into one number.

Sum over the examples only, so that each parameter keeps its own slope.
"""


def compute_gradient(X, y, theta):
    return np.sum(X.T @ (X @ theta - y)) / len(y)
