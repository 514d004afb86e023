"""Only one example counts.

The cost comes from the first or the last row alone. Check that your loop adds to a total, and
returns only after it ends.
"""


def compute_cost(X, y, theta):
    return (X[ROW] @ theta - y[ROW]) ** 2 / (2 * len(y))


ROW = -1


# %%
ROW = 0
