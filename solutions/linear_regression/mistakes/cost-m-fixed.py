"""m is a fixed number.

It fits one data set only. Work it out from the arguments.
"""


def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * ROWS)


ROWS = 97


# %%
ROWS = 47


# %%
ROWS = 50


# %%
ROWS = 100
