"""The cost is half of what it should be.

The squared error had a 2 in its denominator. The log loss has none.
"""


def logistic_cost(X, y, theta):
    z = X @ theta
    losses = np.logaddexp(0, z) - y * z
    return losses.mean() / 2
