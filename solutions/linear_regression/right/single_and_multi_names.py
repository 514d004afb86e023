"""Defines one-feature functions and the general Multi ones, which are the ones to grade."""

import numpy as np


def computeCost(X, y, theta):
    return np.sum((theta[0] * X[:, 0] + theta[1] * X[:, 1] - y) ** 2) / (2 * y.size)


def gradientDescent(X, y, theta, alpha, num_iters):
    t0, t1 = theta
    history = []
    for _ in range(num_iters):
        error = t0 * X[:, 0] + t1 * X[:, 1] - y
        t0, t1 = t0 - alpha * np.mean(error * X[:, 0]), t1 - alpha * np.mean(error * X[:, 1])
        history.append(computeCost(X, y, (t0, t1)))
    return np.array([t0, t1]), history


def featureNormalize(X):
    columns = [(c - c.mean()) / c.std() for c in X.T]
    return np.column_stack(columns), X.mean(axis=0), X.std(axis=0)


def computeCostMulti(X, y, theta):
    return np.sum((np.sum(X * theta, axis=1) - y) ** 2) / (2 * y.size)


def gradientDescentMulti(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        error = np.sum(X * theta, axis=1) - y
        theta = np.array([t - alpha * np.mean(error * X[:, j]) for j, t in enumerate(theta)])
        history.append(computeCostMulti(X, y, theta))
    return theta, history


def normalEquation(X, y):
    return np.dot(np.linalg.pinv(np.dot(X.T, X)), np.dot(X.T, y))
