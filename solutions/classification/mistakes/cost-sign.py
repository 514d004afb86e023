"""The cost has the wrong sign.

The logarithm of a probability is negative, and a loss should be positive.
"""


def logistic_cost(X, y, theta):
    z = X @ theta
    losses = np.logaddexp(0, z) - y * z
    return -losses.mean()
