"""There is one cost for each example.

The cost is a single number for the whole data set. The Σ in the formula is missing.
"""


def compute_cost(X, y, theta):
    return (X @ theta - y) ** 2 / (2 * len(y))
