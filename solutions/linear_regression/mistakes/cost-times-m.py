"""Your cost is m² times too large.

Look at the brackets round 2m. Python reads a / 2 * m as (a / 2) * m, which multiplies by m.
"""


def compute_cost(X, y, theta):
    return 1 / 2 * len(y) * np.sum((X @ theta - y) ** 2)
