"""It subtracts the smallest value.

That puts each column between 0 and 1. Here each should be centred on 0, so subtract its mean.
"""


def scale_by_range(X):
    mu, span = X.mean(axis=0), X.max(axis=0) - X.min(axis=0)
    return (X - X.min(axis=0)) / span, mu, span
