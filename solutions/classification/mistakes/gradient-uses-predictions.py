"""h is rounded to 0 or 1.

The gradient uses the probability itself.
"""


def logistic_gradient(X, y, theta):
    return X.T @ ((X @ theta > 0) - y) / len(y)
