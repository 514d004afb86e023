"""Small inputs for the checks."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)
generators = seeds.map(np.random.default_rng)

WORDS = ["Storm", "storm", "rain", "train", "Bank", "rates", "cup", "wins", "a", "MARS"]


def make_headlines(rng, rows):
    texts = [" ".join(rng.choice(WORDS, rng.integers(1, 6))) for _ in range(rows)]
    return pd.DataFrame({"paper": "Post", "headline": texts}, index=10 + rng.permutation(rows))


def make_plain_headlines(rng, rows):
    """In lower case, with no word twice in a headline or inside another word."""
    words = ["storm", "hits", "coast", "bank", "lifts", "rates"]
    return pd.DataFrame({"headline": [" ".join(rng.permutation(words)[:3]) for _ in range(rows)]})


def make_points(rng, rows, columns):
    """No two rows are equal."""
    X = rng.uniform(-9, 9, (rows, columns)).round(1)
    X[:, 0] = rng.permutation(np.arange(-90, 90))[:rows] / 10
    return X


def make_choice(rng, rows, columns, k):
    """(X, centroids), for k up to 6. No row is equally near two centroids."""
    X, centroids = (rng.integers(-9, 10, (count, columns)).astype(float) for count in (rows, k))
    # Each centroid has its own tenths, which gives its squared distances their own decimals.
    centroids[:, 0] += np.arange(k) / 10
    return X / 2, centroids / 2


def make_clusters(rng, rows, columns, k):
    """(X, labels, centroids). Every cluster has rows, and no centroid is one of them."""
    X, centroids = make_points(rng, rows, columns), make_points(rng, k, columns)
    return X, rng.permutation(rows) % k, (centroids + 0.05).round(2)


def fixed(make, *sizes):
    return make(np.random.default_rng(1), *sizes)


def drawn(make, *ranges):
    return st.builds(make, generators, *(st.integers(*each) for each in ranges))
