"""X comes back as it went in.

The scaled values never reach the array that you return. Check where they are stored.
"""


def feature_normalize(X):
    X_norm = X.copy()
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    X = (X - mu) / sigma
    return X_norm, mu, sigma
