"""Your cost is 2m times too large.

It is the bare sum of the squared errors. The factor in front of the sum is missing.
"""


def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2)
