"""The gradient is half of what it should be.

The 2 in the cost's 2m cancels against the 2 that comes from differentiating the square.
"""


def compute_gradient(X, y, theta):
    return X.T @ (X @ theta - y) / (2 * len(y))
