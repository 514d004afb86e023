"""It divides by the number of parameters.

m is the number of examples, which is the number of rows of X.
"""


def compute_gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(theta)
