"""Multiplies the square out, so a perfect fit costs a rounding error and not exactly zero."""

import numpy as np


def compute_cost(X, y, theta):
    return (theta @ X.T @ X @ theta - 2 * theta @ X.T @ y + y @ y) / (2 * len(y))


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        derivative = (2 * X.T @ X @ theta - 2 * X.T @ y) / (2 * len(y))
        theta = theta - alpha * derivative
        history.append(compute_cost(X, y, theta))
    return theta, np.array(history)


def feature_normalize(X):
    shifted = X - X[0]
    sigma = np.sqrt((shifted**2).mean(axis=0) - shifted.mean(axis=0) ** 2)
    mu = X[0] + shifted.mean(axis=0)
    return X / sigma - mu / sigma, mu, sigma


def normal_eqn(X, y):
    return np.linalg.multi_dot([np.linalg.pinv(X.T @ X), X.T, y])
