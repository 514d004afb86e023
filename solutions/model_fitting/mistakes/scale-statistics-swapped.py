"""mu and span have changed places.
Return the scaled table first, then the means, then the ranges.
"""


def scale_by_range(X):
    mu, span = X.mean(axis=0), X.max(axis=0) - X.min(axis=0)
    return (X - mu) / span, span, mu
