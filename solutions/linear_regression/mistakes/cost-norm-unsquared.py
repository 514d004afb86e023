"""The cost uses the length of the errors, not its square.

A norm takes a square root at the end, and the cost has none.
"""


def compute_cost(X, y, theta):
    return np.linalg.norm(X @ theta - y) / (2 * len(y))
