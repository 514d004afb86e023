"""The sum is divided by the number of features.

m is the number of rows of X.
"""


def logistic_cost(X, y, theta):
    z = X @ theta
    losses = np.logaddexp(0, z) - y * z
    return losses.sum() / len(theta)
