"""The square applies to the wrong thing.

It should apply to the whole difference between prediction and target. Look at the brackets.
"""


def compute_cost(X, y, theta):
    return np.sum(X @ theta - y**2) / (2 * len(y))


# %%
def compute_cost(X, y, theta):
    return np.sum((X @ theta) ** 2 - y**2) / (2 * len(y))
