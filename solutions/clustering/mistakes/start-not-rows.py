"""The start is not made of rows of X.

Pick whole rows, and return the rows themselves.
"""


def random_start(X, k, rng):
    return rng.uniform(X.min(axis=0), X.max(axis=0), (k, X.shape[1]))
