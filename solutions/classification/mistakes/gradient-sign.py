"""The gradient has the wrong sign.

The error is the probability minus the true answer.
"""


def logistic_gradient(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return X.T @ (y - h) / len(y)
