"""The same seed gives different rows.

Use the methods of rng, not np.random or a new generator.
"""


def random_start(X, k, rng):
    return np.random.default_rng().permutation(X)[:k]
