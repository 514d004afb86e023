"""The gradient is added up but not averaged.

Divide by the number of examples.
"""


def logistic_gradient(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return X.T @ (h - y)
