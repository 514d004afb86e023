"""Your cost is m times too small.

It is divided by m twice. A mean already divides by the number of examples.
"""


def compute_cost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / (2 * len(y))
