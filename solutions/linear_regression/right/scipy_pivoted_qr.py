"""Imports scipy inside a function; pivoted QR gives a fit that is not the shortest theta."""

import numpy as np


def compute_cost(X, y, theta):
    errors = y - X @ theta
    return (errors.var() + errors.mean() ** 2) / 2


def gradient_descent(X, y, theta, alpha, num_iters):
    Q, R = np.linalg.qr(X)
    projected = Q.T @ y
    history = []
    for _ in range(num_iters):
        history.append(compute_cost(X, y, theta))
        theta = theta - alpha * R.T @ (R @ theta - projected) / len(y)
    return theta, history


def feature_normalize(X):
    mu = X.mean(axis=0)
    sigma = np.sqrt(np.diag(np.atleast_2d(np.cov(X, rowvar=False))))
    return (X - mu) / sigma, mu, sigma


def normal_eqn(X, y):
    from scipy.linalg import qr, solve_triangular

    Q, R, order = qr(X, mode="economic", pivoting=True)
    rank = np.count_nonzero(np.abs(np.diag(R)) > 1e-12 * abs(R[0, 0]))
    theta = np.zeros(X.shape[1])
    theta[order[:rank]] = solve_triangular(R[:rank, :rank], Q[:, :rank].T @ y)
    return theta
