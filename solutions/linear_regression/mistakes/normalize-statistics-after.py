"""mu does not describe the original X.

X_norm is right, but mu is all zeros. It is either never filled in, or measured after the scaling.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    X = (X - mu) / sigma
    return X, X.mean(axis=0), X.std(axis=0)


DDOF = 0


# %%
DDOF = 1
