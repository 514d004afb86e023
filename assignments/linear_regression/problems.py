"""The inputs of the checks. They are well conditioned, so every honest method is safe on them."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st


@dataclass(frozen=True)
class Kind:
    """A range of data sets. With no `rows`, X is square; with no `spreads`, numbers are whole."""

    rows: tuple[int, int] | None
    features: tuple[int, int]
    spreads: tuple[float, ...] = ()
    target: float = 1.0
    repeats: int = 0


SMALL = Kind((3, 5), (1, 2))
ONE_ROW = Kind((1, 1), (1, 3))
TWO_ROWS = Kind((2, 2), (1, 1))
SQUARE = Kind(None, (2, 3))
THREE_COLUMNS = Kind((4, 6), (2, 2), (1.0,))
ONE_FEATURE = Kind((6, 12), (1, 1), (2.0,), 5.0)
SEVERAL_FEATURES = Kind((7, 9), (3, 4), (1.0, 3.0))
MANY_FEATURES = Kind((14, 40), (11, 12), (1.0,))
MORE_FEATURES_THAN_ROWS = Kind((2, 3), (4, 6))
MANY_ROWS = Kind((101, 250), (1, 3), (1.0, 2.0), 10.0)
OVER_A_THOUSAND_ROWS = Kind((1025, 1100), (1, 1), (1.0,))
REPEATED_ROWS = Kind((4, 5), (1, 2), repeats=2)
TENTHS = Kind((5, 9), (1, 2), (0.1, 0.3), 0.1)
TINY_TARGETS = Kind((4, 8), (1, 2), (1.0,), 1e-4)
HOUSES = Kind((20, 50), (2, 2), (800.0, 1.0), 100_000.0)
PRICES = Kind((5, 12), (2, 3), (100_000.0, 0.1, 50.0), 100_000.0)

SHAPES = (TWO_ROWS, SQUARE, THREE_COLUMNS, ONE_FEATURE, SEVERAL_FEATURES, REPEATED_ROWS)
SHAPES += (MANY_FEATURES, MANY_ROWS)
SCALES = (TENTHS, TINY_TARGETS, HOUSES)

generators = st.integers(0, 2**63).map(np.random.default_rng)


def uncorrelated(rng, rows, count):
    """An X whose features have mean 0, spread 1 and nothing in common."""
    X = rng.normal(size=(rows, count + 1))
    X[:, 0] = 1
    X[:, 1:] = np.linalg.qr(X).Q[:, 1:] * np.sqrt(rows)
    return X


@st.composite
def problem(draw, kind):
    """(X, y, theta). Hypothesis chooses the shape, and so can shrink it."""
    count = draw(st.integers(*kind.features))
    rows = draw(st.integers(*kind.rows)) if kind.rows else count + 1
    rng = draw(generators)
    if not kind.spreads:
        while True:
            X = rng.integers(-4, 6, (rows, count + 1)).astype(float)
            X[:, 0] = 1
            if np.linalg.cond(X) < 20:
                y, theta = rng.integers(-5, 10, rows), rng.choice([-2, -1, 1, 2, 3], count + 1)
                # A row that is fitted exactly would hide some mistakes.
                y[X @ theta == y] += 1
                order = [*range(rows), *[0] * kind.repeats]
                return X[order], y[order].astype(float), theta.astype(float)
    mixing = np.eye(count) + np.triu(rng.uniform(-0.5, 0.5, (count, count)), 1) / count**0.5
    centres = rng.uniform(0.5, 2.5, count) * rng.choice([-1, 1], count)
    spreads = np.resize(kind.spreads, count)
    X = uncorrelated(rng, rows, count)
    X[:, 1:] = _digits((X[:, 1:] @ mixing + centres) * spreads)
    units = kind.target / np.append(1, spreads)
    y = X @ (rng.normal(size=count + 1) * units) + rng.normal(size=rows) * kind.target
    return X, _digits(y), _digits(rng.normal(size=count + 1) * units)


def _digits(values):
    """Four significant digits keep a failing call short enough to read."""
    return np.array([float(f"{value:.4g}") for value in values.flat]).reshape(values.shape)


@st.composite
def descent(draw, data, steps=(2, 4), pace=(0.2, 0.9)):
    """(X, y, theta, alpha, num_iters). A pace of 1 just undoes the error where J is steepest."""
    X, y, theta = draw(data)
    alpha = draw(generators).uniform(*pace) * len(X) / np.linalg.norm(X, 2) ** 2
    return X, y, theta, float(f"{alpha:.1g}"), draw(st.integers(*steps))


def problems(*kinds):
    """One problem of each kind, so that no range depends on the luck of the draw."""
    return st.tuples(*map(problem, kinds))


def descents(*kinds, **options):
    return st.tuples(*(descent(problem(kind), **options) for kind in kinds))


def long_descents():
    """On few rows, so that plain loops are quick. One run arrives early; one never does."""
    return st.tuples(
        descent(problem(SMALL), steps=(12, 20)),
        descent(generators.map(make_round_problem), steps=(55, 70), pace=(0.9, 1.0)),
        descent(problem(Kind((3, 3), (1, 1))), steps=(1001, 1040), pace=(0.001, 0.002)),
    )


def make_round_problem(rng):
    """One whose cost is a round bowl, on which descent converges in a few dozen steps."""
    rows, count = int(rng.integers(5, 9)), int(rng.integers(1, 4))
    X = uncorrelated(rng, rows, count)
    X[:, 1:] = _digits(X[:, 1:] * rng.uniform(0.85, 1.15, count))
    return X, _digits(rng.normal(3, 4, rows)), _digits(rng.normal(size=count + 1))


def make_houses(rng):
    """Area and bedrooms as they come, and prices."""
    rows = int(rng.integers(12, 20))
    _, size, layout = uncorrelated(rng, rows, 2).T
    area, bedrooms = np.round(2000 + 500 * size), np.round(3 + 0.4 * size + 0.9 * layout, 1)
    prices = np.round(90_000 + 140 * area - 8_000 * bedrooms + rng.normal(0, 30_000, rows), -2)
    return np.column_stack([area, bedrooms]), prices


def size_of(X, y, theta):
    """How large the numbers in play are, which says how much rounding to allow."""
    return float((abs(X) @ abs(theta) + abs(y)).max())


# On these, inverting XᵀX is sure to raise: the elimination is exact in binary arithmetic.
SINGULAR = [
    np.array([[1.0, 0, 0], [1, 0, 0], [1, 2, 4], [1, 2, 4]]),
    np.array([[1.0, -1, -1], [1, -1, -1], [1, 1, 1], [1, 1, 1]]),
    np.array([[1.0, 0, 1], [1, 0, 2], [1, 0, 4], [1, 0, 5]]),
    np.array([[1.0, 2], [1, 2], [1, 2], [1, 2]]),
]
