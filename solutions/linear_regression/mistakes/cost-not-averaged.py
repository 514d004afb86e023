"""Your cost is m times too large.

It grows with the number of examples, but the cost is an average. Where does m come in?
"""


def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / 2
