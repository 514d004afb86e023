"""The result holds the numbers of the rows.

Return the rows of X themselves.
"""


def random_start(X, k, rng):
    return rng.permutation(len(X))[:k]
