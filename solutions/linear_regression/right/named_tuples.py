"""The pair and the triple are namedtuples, and the cost is a tuple of one."""

from collections import namedtuple

import numpy as np

Descent = namedtuple("Descent", "theta cost_history")
Scaled = namedtuple("Scaled", "X_norm mu sigma")


def compute_cost(X, y, theta):
    return (np.vdot(X @ theta - y, X @ theta - y) / (2 * y.size),)


def gradient_descent(X, y, theta, alpha, num_iters):
    state = Descent(theta, ())
    for _ in range(num_iters):
        moved = state.theta - alpha / y.size * (X.T @ (X @ state.theta - y))
        state = Descent(moved, state.cost_history + compute_cost(X, y, moved))
    return state


def feature_normalize(X):
    mu, sigma = X.mean(0), np.sqrt(X.var(0))
    return Scaled(mu=mu, sigma=sigma, X_norm=(X - mu) / sigma)


def normal_eqn(X, y):
    theta, *_ = np.linalg.lstsq(X, y, rcond=None)
    return theta
