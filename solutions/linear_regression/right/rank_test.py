"""Drops each column that adds no rank, and asserts the shapes of its arguments."""

import numpy as np


def compute_cost(X, y, theta):
    assert X.shape == (y.size, theta.size), "shapes do not match"
    return np.sum(np.abs(X @ theta - y) ** 2) / (2 * X.shape[0])


def gradient_descent(X, y, theta, alpha, num_iters):
    if num_iters < 0:
        raise ValueError("num_iters must not be negative")
    if num_iters == 0:
        return theta.copy(), []
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * (X.T @ (X @ theta) - X.T @ y) / X.shape[0]
        history.append(compute_cost(X, y, theta))
    return theta, history


def feature_normalize(X):
    assert X.ndim == 2, "one row for each example"
    return (X - X.mean(axis=0)) / X.std(axis=0), X.mean(axis=0), X.std(axis=0)


def normal_eqn(X, y):
    kept = []
    for j in range(X.shape[1]):
        if np.linalg.matrix_rank(X[:, [*kept, j]]) > len(kept):
            kept.append(j)
    A = X[:, kept]
    theta = np.zeros(X.shape[1])
    theta[kept] = np.linalg.solve(A.T @ A, A.T @ y)
    return theta
