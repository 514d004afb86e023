"""csv, re, itertools and generators, with sets and tuples for results."""

import csv
import itertools
import operator
import re
import statistics
from pathlib import Path


def load_data(path):
    lines = [re.sub(r"\s+", ",", line.strip()) for line in Path(path).read_text().splitlines()]
    rows = [tuple(map(float, row)) for row in csv.reader(lines)]
    return tuple(row[:-1] for row in rows), tuple(row[-1] for row in rows)


add_intercept = lambda X: [(1.0, *row) for row in X]


def compute_gradient(X, y, theta):
    errors = [sum(map(operator.mul, row, theta)) - target for row, target in zip(X, y)]
    return tuple(statistics.fmean(map(operator.mul, errors, column)) for column in X.T)


def descend(X, y, theta, alpha, tolerance, max_iters):
    def steps(theta):
        while True:
            yield theta, compute_cost(X, y, theta)
            theta = theta - alpha * np.array(compute_gradient(X, y, theta))

    history = []
    for (_, before), (last, after) in itertools.islice(itertools.pairwise(steps(theta)), max_iters):
        history.append(after)
        if before - after < tolerance:
            break
    return last, history


def plot_cost(cost_history):
    plt.bar(range(len(cost_history)), cost_history)
    plt.xlabel("step")
    plt.ylabel("cost")


def predict(x, theta, mu, span):
    return sum((t * (v - m) / s for t, v, m, s in zip(theta[1:], x, mu, span)), theta[0])


def polynomial_features(x, degree):
    return [list(itertools.accumulate([value] * degree, operator.mul)) for value in x]


def sqrt_features(x):
    return list(zip(x, x**0.5))


def dependent_features(X):
    kept = []
    for j in range(X.shape[1]):
        if np.linalg.matrix_rank(X[:, [*kept, j]]) > len(kept):
            kept.append(j)
    return set(range(X.shape[1])) - set(kept)
