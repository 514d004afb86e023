"""The errors are not squared.

Errors of opposite sign cancel, and the cost can even be negative. In Python a power is **, and *
2 only doubles.
"""


def compute_cost(X, y, theta):
    return np.sum(X @ theta - y) / (2 * len(y))


# %%
def compute_cost(X, y, theta):
    return np.sum(y - X @ theta) / (2 * len(y))


# %%
def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) * 2) / (2 * len(y))
