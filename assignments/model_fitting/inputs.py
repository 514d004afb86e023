"""The inputs of the checks. They are well conditioned, so every honest method is safe on them."""

import numpy as np
from hypothesis import strategies as st

from autograder.checks import File

generators = st.integers(0, 2**63).map(np.random.default_rng)

# (rows, features). Each is tried, so that no shape depends on the luck of the draw.
SMALL = [(3, 1), (4, 2), (5, 3), (3, 2)]
SHAPES = [(2, 1), (3, 3), (2, 5), (9, 4), (30, 11), (150, 2)]
ONE_ROW = [(1, 1), (1, 3)]
# Spreads of the columns, from tenths to house prices.
SCALES = [(0.1, 0.3), (800.0, 1.0), (100_000.0, 0.1, 50.0)]


def each(make, cases):
    """A list with what `make` draws for each case."""
    return generators.map(lambda rng: [make(rng, *case) for case in cases])


def digits(values, count=4):
    """Few significant digits keep a failing call short enough to read."""
    values = np.asarray(values, float)
    return np.array([float(f"{value:.{count}g}") for value in values.flat]).reshape(values.shape)


def features(rng, rows, count):
    """Whole numbers where they are few. No column is constant, or has its mean at 0."""
    if rows > 12:
        return digits(rng.normal(rng.uniform(-3, 3, count), 2, (rows, count)))
    while True:
        X = np.column_stack([rng.permutation(15)[:rows] - 5.0 for _ in range(count)])
        if X.sum(axis=0).all():
            return X


def scaled_features(rng, *spreads):
    centres = rng.uniform(1, 3, len(spreads)) * np.resize([1, -1], len(spreads))
    return digits(rng.normal(centres, 1, (7, len(spreads))) * spreads)


def problem(rng, rows, count):
    """(X, y, theta)"""
    X = features(rng, rows, count + 1)
    X[:, 0] = 1
    theta = rng.choice([-2.0, -1, 2, 3], count + 1)
    return X, digits(X @ theta + rng.choice([-7, -4, -2, 1, 3, 9], rows)), theta


def scaled_problem(rng, *spreads):
    X = scaled_features(rng, 1, *spreads)
    X[:, 0] = 1
    theta = digits(rng.normal(size=X.shape[1]) / [1, *spreads] * spreads[0])
    return X, digits(rng.normal(size=len(X)) * spreads[0]), theta


def round_problem(rng, rows, count):
    """One whose cost is a nearly round bowl: no direction curves by more than 1.7."""
    X = rng.normal(size=(rows, count + 1))
    X[:, 0] = 1
    basis = np.linalg.qr(X).Q[:, 1:] * np.sqrt(rows)
    X[:, 1:] = digits(basis * rng.uniform(0.8, 1.1, count) + 0.2, 3)
    theta = rng.choice([-2.0, -1, 1, 2], count + 1)
    best = theta + rng.uniform(3, 6, count + 1) * rng.choice([-1, 1], count + 1)
    return X, digits(X @ best + rng.normal(0, 3, rows), 3), theta


def descent(rng, rows, count, alpha, tolerance, max_iters, size=1.0):
    """(X, y, theta, alpha, tolerance, max_iters), with targets of about 5 times `size`."""
    X, y, theta = round_problem(rng, rows, count)
    alpha, tolerance = digits(rng.uniform(0.9, 1.1, 2) * [alpha, tolerance], 2).tolist()
    return X, digits(y * size), digits(theta * size), alpha, tolerance, max_iters


def history(rng, steps, floor, falling, rising, tolerance):
    """(cost_history, tolerance). As in any real descent, the cost is a sum of geometric series."""
    step = np.arange(steps)
    costs = floor + sum(size * ratio**step for size, ratio in (falling, rising))
    unit = rng.uniform(1, 2)
    return digits(costs * unit, 12), float(digits(tolerance * unit, 2))


def as_file(rng, table, style):
    """The table in one of the course's formats, under a name that says nothing about which."""
    separator, number = {
        "commas": (",", "{:.7g}"),
        "spaces": (" ", "{:.7g}"),
        "padded": (" ", "{:15.7e}"),
    }[style]
    text = "".join(separator.join(map(number.format, row)) + "\n" for row in table)
    return File(f"examples{rng.integers(100, 1000)}.txt", text)


def data_file(rng, rows, columns, style, ending=".txt"):
    table = digits(rng.normal(3, 4, (rows, columns)) * 10.0 ** rng.integers(0, 4, columns), 5)
    table[0, 0] = -abs(table[0, 0]) - 0.25
    file = as_file(rng, table, style)
    return File(file.name.replace(".txt", ending), file.text)


def children(rng):
    """A file of ages and heights, and the ages to predict for."""
    age = rng.uniform(2, 8, 20)
    height = rng.uniform(0.7, 0.8) + 0.064 * age + rng.normal(0, 0.045, 20)
    return as_file(rng, np.column_stack([age, height]), "padded"), np.array([[3.5], [7.0]])


def houses(rng):
    """A file of areas, bedrooms and prices, and the house to predict for."""
    area, bedrooms = rng.integers(800, 4000, 12), rng.permutation(12) % 4 + 1
    price = np.round(90_000 + 140 * area - 8_000 * bedrooms + rng.normal(0, 30_000, 12), -2)
    return as_file(rng, np.column_stack([area, bedrooms, price]), "commas"), np.array([[1650.0, 3]])
