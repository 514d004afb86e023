"""Solves through a truncated SVD, and descends in the basis of the singular vectors."""

import numpy as np


def compute_cost(X, y, theta):
    errors = np.column_stack([X, y]) @ np.append(theta, -1.0)
    return errors.dot(errors) / (2 * errors.size)


def gradient_descent(X, y, theta, alpha, num_iters):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    target = U.T @ y
    history = []
    for _ in range(num_iters):
        theta = theta - alpha / len(y) * Vt.T @ (s * (s * (Vt @ theta) - target))
        history.append(compute_cost(X, y, theta))
    return theta, np.asarray(history)


def feature_normalize(X):
    mu = np.average(X, axis=0)
    sigma = np.sqrt(np.average((X - mu) ** 2, axis=0))
    return (X - mu) * np.reciprocal(sigma), mu, sigma


def normal_eqn(X, y):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    keep = s > s[0] * max(X.shape) * np.finfo(float).eps
    return Vt[keep].T @ (U[:, keep].T @ y / s[keep])
