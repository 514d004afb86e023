"""The sum is divided by the number of features.

m is the number of rows of X.
"""


def logistic_gradient(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return X.T @ (h - y) / len(theta)
