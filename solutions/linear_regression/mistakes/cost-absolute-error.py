"""The cost uses absolute errors.

This cost should punish a large miss far more than a small one. Look at what the formula does to
each error.
"""


def compute_cost(X, y, theta):
    return np.sum(np.abs(X @ theta - y)) / (2 * len(y))


# %%
def compute_cost(X, y, theta):
    return np.mean(np.abs(X @ theta - y))
