"""Your cost is twice too large.

That is the plain mean squared error. Compare your denominator with the one in the formula.
"""


def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / len(y)
