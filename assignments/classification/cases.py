"""Small inputs for the checks."""

import numpy as np
from hypothesis import strategies as st

# Leaves room for keeping h up to 1e-7 away from 0 and 1.
GUARDED = 1e-5
# A slope may happen to be near 0, so its error is not measured against its own size.
SLOPE_ERROR = 1e-6

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def make_problem(rng, rows, columns):
    """(X, y, theta). No margin is beyond ±3, so that every honest formula is accurate."""
    X = rng.uniform(-1.5, 1.5, (rows, columns)).round(1)
    X[:, 0] = 1
    y = (rng.permutation(rows) % 3 == 0).astype(float)
    theta = rng.choice([-1, 1], columns) * rng.uniform(0.4, 2, columns) / columns
    return X, y, theta.round(2)


def fixed_problem(rows, columns):
    return make_problem(np.random.default_rng(rows), rows, columns)


def with_margins(margins, y):
    """A problem whose examples have just these margins."""
    return np.array([[1.0, z] for z in margins]), np.array(y, float), np.array([0.0, 1.0])


problems = st.builds(make_problem, generators, st.integers(5, 8), st.integers(2, 4))
large_problems = st.builds(make_problem, generators, st.integers(30, 40), st.integers(5, 7))
