"""np.matrix throughout, so that * multiplies matrices and every result is a matrix."""

import numpy as np


def computeCost(X, y, theta):
    error = np.matrix(X) * np.matrix(theta).T - np.matrix(y).T
    return error.T * error / (2 * len(X))


def gradientDescent(X, y, theta, alpha, iters):
    X, y, theta = np.matrix(X), np.matrix(y), np.matrix(theta)
    cost = []
    for _ in range(iters):
        theta -= (alpha / len(X)) * (theta * X.T - y) * X
        cost.append(computeCost(X, y, theta)[0, 0])
    return theta, np.matrix(cost)


def featureNormalize(X):
    X = np.matrix(X)
    return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)


def normalEqn(X, y):
    return np.linalg.pinv(np.matrix(X)) * np.matrix(y).T
