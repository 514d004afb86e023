"""The gradient is twice what it should be.

The cost has a factor of one half, which cancels the 2 that comes from differentiating the square.
"""


def compute_gradient(X, y, theta):
    return 2 * X.T @ (X @ theta - y) / len(y)
