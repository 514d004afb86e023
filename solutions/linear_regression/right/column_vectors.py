"""Every vector is a column, and the cost is a 1 by 1 array."""

import numpy as np


def compute_cost(X, y, theta):
    error = X @ theta.reshape(-1, 1) - y.reshape(-1, 1)
    return error.T @ error / (2 * len(y))


def gradient_descent(X, y, theta, alpha, num_iters):
    y = y[:, np.newaxis]
    theta = theta[:, np.newaxis]
    history = np.zeros((num_iters, 1))
    for i in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (X @ theta - y)
        history[i, 0] = compute_cost(X, y, theta)[0, 0]
    return theta, history


def feature_normalize(X):
    mu = X.T.mean(axis=1, keepdims=True)
    sigma = X.T.std(axis=1, keepdims=True)
    return ((X.T - mu) / sigma).T, mu, sigma


def normal_eqn(X, y):
    return np.linalg.pinv(X) @ y[:, np.newaxis]
