"""Everything is a list: the cost, the vectors, the pair and the triple."""

import numpy as np


def compute_cost(X, y, theta):
    return [float(np.average((y - np.inner(X, theta)) ** 2)) / 2]


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta + alpha * np.inner(X.T, y - np.inner(X, theta)) / len(y)
        history.extend(compute_cost(X, y, theta))
    return [theta.tolist(), history]


def feature_normalize(X):
    mu = [float(column.mean()) for column in X.T]
    sigma = [float(column.std()) for column in X.T]
    return [((X - mu) / sigma).tolist(), mu, sigma]


def normal_eqn(X, y):
    return np.inner(np.linalg.pinv(X), y).tolist()
