"""A row can be picked twice.

Two equal centroids waste a cluster. Pick without replacement.
"""


def random_start(X, k, rng):
    return X[rng.integers(len(X), size=k)]


# %%
def random_start(X, k, rng):
    return rng.choice(X, k)
