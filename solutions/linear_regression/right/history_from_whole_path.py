"""Stores every theta, then prices the start and each step in one product."""

import numpy as np


def compute_cost(X, y, theta):
    return 0.5 * np.mean((theta @ X.T - y) ** 2, axis=-1)


def gradient_descent(X, y, theta, alpha, num_iters):
    path = np.tile(theta, (num_iters + 1, 1))
    for k in range(num_iters):
        path[k + 1] = path[k] - alpha * np.mean(X.T * (X @ path[k] - y), axis=1)
    return path[-1], compute_cost(X, y, path)


def feature_normalize(X):
    mu = np.apply_along_axis(np.mean, 0, X)
    sigma = np.apply_along_axis(np.std, 0, X)
    return np.apply_along_axis(lambda row: (row - mu) / sigma, 1, X), mu, sigma


def normal_eqn(X, y):
    return (np.linalg.pinv(X) * y).sum(axis=1)
