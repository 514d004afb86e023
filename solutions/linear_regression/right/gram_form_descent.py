"""Forms X.T @ X once, so that a step is one affine map; solves by its eigenvectors."""

import numpy as np


def compute_cost(X, y, theta):
    scaled = (X @ theta - y) / np.sqrt(2 * len(y))
    return scaled @ scaled


def gradient_descent(X, y, theta, alpha, num_iters):
    m, n = X.shape
    shrink = np.eye(n) - alpha / m * (X.T @ X)
    shift = alpha / m * (X.T @ y)
    history = []
    for _ in range(num_iters):
        theta = shrink @ theta + shift
        history.append(compute_cost(X, y, theta))
    return theta, history


def feature_normalize(X):
    mu = np.ones(len(X)) @ X / len(X)
    centred = X - mu
    sigma = np.sqrt(np.diag(centred.T @ centred) / len(X))
    return centred @ np.diag(1 / sigma), mu, sigma


def normal_eqn(X, y):
    lengths = np.linalg.norm(X, axis=0)
    lengths[lengths == 0] = 1
    unit = X / lengths
    values, vectors = np.linalg.eigh(unit.T @ unit)
    keep = values > 1e-14 * values[-1]
    basis = vectors[:, keep]
    return basis @ (basis.T @ (unit.T @ y) / values[keep]) / lengths
