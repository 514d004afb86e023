"""Every vector is a row, the history too, and the cost is an array of length one."""

import numpy as np


def compute_cost(X, y, theta):
    return np.square(np.atleast_2d(theta) @ X.T - y).mean(axis=1) / 2


def gradient_descent(X, y, theta, alpha, num_iters):
    row = np.atleast_2d(theta)
    history = np.empty((1, num_iters))
    for step in range(num_iters):
        row = row - alpha * ((row @ X.T - y) @ X) / y.size
        history[:, step] = compute_cost(X, y, row)
    return row, history


def feature_normalize(X):
    mu = np.mean(X, axis=0, keepdims=True)
    sigma = np.std(X, axis=0, ddof=1, keepdims=True)
    return (X - mu) / sigma, mu, sigma


def normal_eqn(X, y):
    return np.atleast_2d(y) @ np.linalg.pinv(X.T)
