"""Slow while loops over array elements, with a real temporary and the cost before each step."""

import numpy as np


def hypothesis(row, theta):
    value = 0
    j = 0
    while j < len(theta):
        value = value + theta[j] * row[j]
        j = j + 1
    return value


def computeCost(X, y, theta):
    J = 0
    i = 0
    while i < len(X):
        J = J + pow(hypothesis(X[i], theta) - y[i], 2)
        i = i + 1
    return J / (2 * len(X))


def gradientDescent(X, y, theta, alpha, num_iters):
    J_history = []
    while len(J_history) < num_iters:
        J_history.append(computeCost(X, y, theta))
        temp = theta.copy()
        i = 0
        while i < len(X):
            miss = hypothesis(X[i], theta) - y[i]
            for j in range(len(theta)):
                temp[j] = temp[j] - alpha / len(X) * miss * X[i, j]
            i = i + 1
        theta = temp
    return theta, J_history


def featureNormalize(X):
    X_norm = np.zeros(X.shape)
    mu = []
    sigma = []
    j = 0
    while j < X.shape[1]:
        mu.append(sum(X[:, j]) / len(X))
        sigma.append((sum((x - mu[j]) ** 2 for x in X[:, j]) / len(X)) ** 0.5)
        for i in range(len(X)):
            X_norm[i, j] = (X[i, j] - mu[j]) / sigma[j]
        j = j + 1
    return X_norm, mu, sigma


def normalEqn(X, y):
    return [hypothesis(row, y) for row in np.linalg.pinv(X)]
