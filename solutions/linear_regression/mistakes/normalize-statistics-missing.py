"""Only X_norm is returned.

X_norm is right. Return mu and sigma with it: they are needed to scale a new example.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    return (X - mu) / sigma


DDOF = 0


# %%
DDOF = 1
