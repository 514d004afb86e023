"""The two terms are swapped.

Where y is 1, the loss should be small when h is near 1.
"""


def logistic_cost(X, y, theta):
    z = X @ theta
    return np.mean(np.logaddexp(0, z) - (1 - y) * z)
