"""m counts every entry of X.

X.size is rows times columns, but m is the number of examples.
"""


def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * X.size)
