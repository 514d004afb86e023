"""It scales each column from 0 to 1.

That is min-max scaling. This exercise asks for a mean of 0 and a standard deviation of 1.
"""


def feature_normalize(X):
    mu, sigma = X.min(axis=0), np.ptp(X, axis=0)
    return (X - mu) / sigma, mu, sigma
