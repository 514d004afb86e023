"""Tries solve and falls back on pinv; averages one gradient for each example."""

import contextlib

import numpy as np


def compute_cost(X, y, theta):
    losses = 0.5 * (X @ theta - y) ** 2
    return losses.mean().item()


def gradient_descent(X, y, theta, alpha, num_iters):
    history = [compute_cost(X, y, theta)]
    for _ in range(num_iters):
        per_example = (X @ theta - y)[:, None] * X
        theta = theta - alpha * per_example.mean(axis=0)
        history += [compute_cost(X, y, theta)]
    return theta, history


def feature_normalize(X):
    mu, sigma = np.array([(c.mean(), c.std(ddof=1)) for c in X.T]).T
    return (X - mu[None, :]) / sigma[None, :], mu, sigma


def normal_eqn(X, y):
    with contextlib.suppress(np.linalg.LinAlgError):
        return np.linalg.solve(X.T @ X, X.T @ y)
    return np.linalg.pinv(X) @ y
