"""Pure-Python comprehensions and the statistics module; vectors are tuples; ddof 1."""

import statistics
from math import fsum

from numpy.linalg import lstsq


def errors(rows, targets, theta):
    return [
        fsum(x * t for x, t in zip(row, theta, strict=True)) - target
        for row, target in zip(rows, targets, strict=True)
    ]


def compute_cost(X, y, theta):
    return fsum(e * e for e in errors(X, y, theta)) / len(y) / 2


def gradient_descent(X, y, theta, alpha, num_iters):
    rows, columns, targets = X.tolist(), X.T.tolist(), y.tolist()
    theta, costs = tuple(theta.tolist()), ()
    for _ in range(num_iters):
        misses = errors(rows, targets, theta)
        slopes = [
            fsum(e * x for e, x in zip(misses, column, strict=True)) / len(rows)
            for column in columns
        ]
        theta = tuple(t - alpha * s for t, s in zip(theta, slopes, strict=True))
        costs += (compute_cost(rows, targets, theta),)
    return theta, costs


def feature_normalize(X):
    mu = tuple(statistics.fmean(column) for column in X.T.tolist())
    sigma = tuple(statistics.stdev(column) for column in X.T.tolist())
    scaled = tuple(tuple((x - mu[j]) / sigma[j] for j, x in enumerate(row)) for row in X.tolist())
    return scaled, mu, sigma


def normal_eqn(X, y):
    return tuple(float(t) for t in lstsq(X, y, rcond=None)[0])
