"""It divides by the variance.

The variance is in squared units. The standard deviation is in the feature's own.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.var(axis=0, ddof=DDOF)
    return (X - mu) / sigma, mu, sigma


DDOF = 0


# %%
DDOF = 1
