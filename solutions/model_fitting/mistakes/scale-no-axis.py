"""The columns share one mean or one range.

Each column needs its own. Without an axis, NumPy works over the whole table.
"""


def scale_by_range(X):
    mu, span = X.mean(), X.max() - X.min()
    return (X - mu) / span, mu, span


# %%
def scale_by_range(X):
    mu, span = X.mean(axis=0), X.max() - X.min()
    return (X - mu) / span, mu, span
