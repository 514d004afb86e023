"""It works along the rows.

A row is an example and a column is a feature. It is the features that need scaling: look at the
axis.
"""


def feature_normalize(X):
    mu = X.mean(axis=1, keepdims=True)
    sigma = X.std(axis=1, ddof=DDOF, keepdims=True)
    return (X - mu) / sigma, mu, sigma


DDOF = 0


# %%
DDOF = 1


# %%
def feature_normalize(X):
    mu, sigma = X.mean(axis=1), X.std(axis=1, ddof=DDOF)
    return (X - mu) / sigma, mu, sigma


DDOF = 0


# %%
DDOF = 1
