"""Only the mean is divided by sigma.

Division comes before subtraction in Python. Look at the brackets round X - mu.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    return X - mu / sigma, mu, sigma


DDOF = 0


# %%
DDOF = 1
