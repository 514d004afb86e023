"""An endless generator yields the start and each step; mean and spread are Welford's."""

from itertools import islice

import numpy as np


def iterates(X, y, theta, alpha):
    while True:
        yield theta, compute_cost(X, y, theta)
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)


def running_moments(rows):
    mean = squares = 0.0
    for count, row in enumerate(rows, start=1):
        delta = row - mean
        mean = mean + delta / count
        squares = squares + delta * (row - mean)
        yield mean, squares / count


def compute_cost(X, y, theta):
    return sum(e * e for e in (X @ theta - y).tolist()) / (2 * len(y))


def gradient_descent(X, y, theta, alpha, num_iters):
    thetas, costs = zip(*islice(iterates(X, y, theta, alpha), num_iters + 1), strict=True)
    return thetas[-1], costs


def feature_normalize(X):
    *_, (mu, variance) = running_moments(X)
    sigma = np.sqrt(variance)
    return (X - mu) / sigma, mu, sigma


def normal_eqn(X, y):
    return np.fromiter((row @ y for row in np.linalg.pinv(X)), dtype=float)
