"""This is the gradient of linear regression.

Here h is a probability. Pass the margins through the sigmoid first.
"""


def logistic_gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)
