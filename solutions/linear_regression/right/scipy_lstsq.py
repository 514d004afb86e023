"""Leans on scipy.linalg for the norm, the BLAS update and the least squares."""

from scipy import linalg
from scipy.linalg.blas import dgemv


def compute_cost(X, y, theta):
    return linalg.norm(X @ theta - y, check_finite=False) ** 2 / (2 * len(y))


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = dgemv(-alpha / len(y), X, X @ theta - y, beta=1.0, y=theta, trans=1)
        history.append(compute_cost(X, y, theta))
    return theta, history


def feature_normalize(X):
    mu = X.mean(axis=0)
    sigma = linalg.norm(X - mu, axis=0) / len(X) ** 0.5
    return (X - mu) / sigma, mu, sigma


def normal_eqn(X, y):
    return linalg.lstsq(X, y, cond=1e-12)[0]
