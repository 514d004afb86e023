"""The errors are added up before they are squared.

Errors of opposite sign then cancel. Look at what the square applies to.
"""


def compute_cost(X, y, theta):
    return np.sum(X @ theta - y) ** 2 / (2 * len(y))
