"""The gradient is not divided by m.

It is m times too large. Each slope is an average over the examples.
"""


def compute_gradient(X, y, theta):
    return X.T @ (X @ theta - y)
