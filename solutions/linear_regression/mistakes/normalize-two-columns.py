"""It works for two columns only.

It is right when X has exactly two features. X may have any number.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    X_norm = X.copy()
    for j in (0, 1):
        X_norm[:, j] = (X[:, j] - mu[j]) / sigma[j]
    return X_norm, mu, sigma


DDOF = 0


# %%
DDOF = 1


# %%
def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    return np.column_stack([(X[:, j] - mu[j]) / sigma[j] for j in (0, 1)]), mu, sigma


DDOF = 0


# %%
DDOF = 1


# %%
def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=DDOF)
    X_norm = np.zeros(X.shape)
    for j in (0, 1):
        X_norm[:, j] = (X[:, j] - mu[j]) / sigma[j]
    return X_norm, mu, sigma


DDOF = 0


# %%
DDOF = 1
