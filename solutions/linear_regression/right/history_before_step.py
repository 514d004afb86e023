"""Records the cost before each step, from the residual that the gradient uses."""

import numpy as np


def compute_cost(X, y, theta):
    return np.array(np.linalg.norm(X @ theta - y) ** 2 / (2 * len(y)))


def gradient_descent(X, y, theta, alpha, num_iters):
    m = len(y)
    history = np.full(num_iters, np.nan)
    for k in range(num_iters):
        residual = X @ theta - y
        history[k] = residual @ residual / (2 * m)
        theta = theta - (alpha / m) * (residual @ X)
    return theta, history


def feature_normalize(X):
    mu = X.sum(axis=0) / len(X)
    centred = X - mu
    sigma = np.linalg.norm(centred, axis=0) / np.sqrt(len(X) - 1)
    return centred / sigma, mu, sigma


def normal_eqn(X, y):
    return np.linalg.pinv(X) @ y
