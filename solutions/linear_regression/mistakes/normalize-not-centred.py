"""The mean is not subtracted.

The columns have the right spread, but they are not centred on 0.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    return X / sigma, mu, sigma


DDOF = 0


# %%
DDOF = 1
