"""It divides by the largest value.

The range is the largest value less the smallest.
"""


def scale_by_range(X):
    mu, span = X.mean(axis=0), X.max(axis=0)
    return (X - mu) / span, mu, span
