"""Some choices of rows never come up.

Any k of the m rows must be possible together, the first and the last included.
"""


def random_start(X, k, rng):
    first = rng.integers(len(X) - k + 1)
    return X[first : first + k]


# %%
def random_start(X, k, rng):
    return X[rng.permutation(max(len(X) - 1, k))[:k]]
