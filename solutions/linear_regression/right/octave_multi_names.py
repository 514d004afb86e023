"""Only the Multi names, written as in Octave, with pinv(X.T @ X) and ddof 1."""

import numpy as np


def computeCostMulti(X, y, theta):
    m = y.shape[0]
    J = 1 / (2 * m) * (X @ theta - y).T @ (X @ theta - y)
    return J


def gradientDescentMulti(X, y, theta, alpha, num_iters):
    m = y.shape[0]
    J_history = np.zeros(num_iters)
    for it in range(1, num_iters + 1):
        delta = 1 / m * (X.T @ (X @ theta - y))
        theta = theta - alpha * delta
        J_history[it - 1] = computeCostMulti(X, y, theta)
    return theta, J_history


def featureNormalize(X):
    m = X.shape[0]
    mu = np.mean(X, axis=0)
    sigma = np.std(X, axis=0, ddof=1)
    X_norm = (X - np.tile(mu, (m, 1))) / np.tile(sigma, (m, 1))
    return X_norm, mu, sigma


def normalEqn(X, y):
    return np.linalg.pinv(X.T @ X) @ X.T @ y
