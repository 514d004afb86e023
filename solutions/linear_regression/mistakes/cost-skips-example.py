"""One example is left out.

The sum misses the first or the last row. In Python, rows are numbered from 0 to m − 1.
"""


def compute_cost(X, y, theta):
    return np.sum((X @ theta - y)[ROWS] ** 2) / (2 * len(y))


ROWS = slice(1, None)


# %%
ROWS = slice(None, -1)
