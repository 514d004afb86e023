"""m is taken from the columns.

You divide by the number of features, but m is the number of examples: one for each row.
"""


def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * X.shape[1])


# %%
def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * (X.shape[1] - 1))
