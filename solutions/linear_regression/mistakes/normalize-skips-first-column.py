"""The first column is left unscaled.

This X has no column of ones: every column is a feature.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    X_norm = X.copy()
    X_norm[:, 1:] = ((X - mu) / sigma)[:, 1:]
    return X_norm, mu, sigma


DDOF = 0


# %%
DDOF = 1
