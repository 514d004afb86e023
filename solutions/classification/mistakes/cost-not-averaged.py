"""The losses are added but not averaged.

Divide by the number of examples.
"""


def logistic_cost(X, y, theta):
    z = X @ theta
    losses = np.logaddexp(0, z) - y * z
    return losses.sum()
