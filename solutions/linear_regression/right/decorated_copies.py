"""A decorator copies the arrays, so the bodies are free to overwrite their arguments."""

import functools

import numpy as np


def on_copies(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(*(a.astype(float) if isinstance(a, np.ndarray) else a for a in args))

    return wrapper


@on_copies
def compute_cost(X, y, theta):
    y -= X @ theta
    return y @ y / (2 * len(y))


@on_copies
@np.errstate(over="ignore", invalid="ignore")
def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta += alpha / len(y) * (y - X @ theta) @ X
        history.append(compute_cost(X, y, theta))
    return theta, history


@on_copies
def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    for j, column in enumerate(X.T):
        column -= mu[j]
        column /= sigma[j]
    return X, mu, sigma


@on_copies
def normal_eqn(X, y):
    scale = np.maximum(np.abs(X).max(axis=0), 1.0)
    X /= scale
    return np.linalg.lstsq(X, y, rcond=None)[0] / scale
