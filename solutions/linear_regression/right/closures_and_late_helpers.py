"""Closures with nonlocal state, over helpers that are defined at the end of the file."""

import numpy as np


def compute_cost(X, y, theta):
    cost, _ = _objective(X, y)
    return cost(theta)


def gradient_descent(X, y, theta, alpha, num_iters):
    cost, gradient = _objective(X, y)

    def step():
        nonlocal theta
        theta = theta - alpha * gradient(theta)
        return cost(theta)

    history = [step() for _ in range(num_iters)]
    return theta, history


def feature_normalize(X):
    def by_column(statistic):
        return np.array([statistic(column) for column in X.T])

    mu, sigma = by_column(np.mean), by_column(np.std)
    return (X - mu) / sigma, mu, sigma


def normal_eqn(X, y):
    return _predict(np.linalg.pinv(X), y)


def _objective(X, y):
    def cost(theta):
        return np.mean((_predict(X, theta) - y) ** 2) / 2

    def gradient(theta):
        return X.T @ (_predict(X, theta) - y) / len(y)

    return cost, gradient


def _predict(X, theta):
    return np.tensordot(X, theta, axes=1)
