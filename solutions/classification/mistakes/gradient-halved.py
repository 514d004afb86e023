"""The gradient is half of what it should be.

Divide by m, and not by 2m.
"""


def logistic_gradient(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return X.T @ (h - y) / (2 * len(y))
