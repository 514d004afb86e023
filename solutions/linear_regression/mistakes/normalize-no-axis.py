"""A mean or a spread is taken over the whole table.

Each column needs its own. Without an axis, NumPy pools all the entries.
"""


def feature_normalize(X):
    mu, sigma = X.mean(), X.std(ddof=DDOF)
    return (X - mu) / sigma, mu, sigma


DDOF = 0


# %%
DDOF = 1


# %%
def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(ddof=DDOF)
    return (X - mu) / sigma, mu, sigma


DDOF = 0


# %%
DDOF = 1


# %%
def feature_normalize(X):
    mu, sigma = X.mean(), X.std(axis=0, ddof=DDOF)
    return (X - mu) / sigma, mu, sigma


DDOF = 0


# %%
DDOF = 1
