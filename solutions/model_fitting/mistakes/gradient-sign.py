"""The gradient has the wrong sign.

The gradient points uphill. An error is the prediction less the target.
"""


def compute_gradient(X, y, theta):
    return X.T @ (y - X @ theta) / len(y)
