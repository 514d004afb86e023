"""It divides by the range.

That is a fair way to scale, but this exercise asks for the standard deviation.
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), np.ptp(X, axis=0)
    return (X - mu) / sigma, mu, sigma
