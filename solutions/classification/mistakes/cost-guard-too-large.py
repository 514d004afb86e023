"""The guard inside the logarithms is too large.

It changes ordinary costs too. Use 1e-7 or less.
"""


def logistic_cost(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return -np.mean(y * np.log(h + GUARD) + (1 - y) * np.log(1 - h + GUARD))


GUARD = 1e-5


# %%
GUARD = 1e-4


# %%
GUARD = 1e-6


# %%
GUARD = 1e-3
