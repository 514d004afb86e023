"""Your cost is half of what it should be.

It is halved twice. Check that the 2 appears only once, and outside the square.
"""


def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (4 * len(y))
