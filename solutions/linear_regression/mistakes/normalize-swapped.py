"""mu and sigma have changed places.

X_norm is right. Return the means second, and the standard deviations third.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    return (X - mu) / sigma, sigma, mu


DDOF = 0


# %%
DDOF = 1
