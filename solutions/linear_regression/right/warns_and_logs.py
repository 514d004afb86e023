"""Issues warnings and log records on ordinary input."""

import logging
import warnings

import numpy as np

log = logging.getLogger(__name__)


def compute_cost(X, y, theta):
    if len(y) < 30:
        warnings.warn("few examples: the cost may be noisy", stacklevel=2)
    return np.power(np.matmul(X, theta) - y, 2).sum() / len(y) / 2


def gradient_descent(X, y, theta, alpha, num_iters):
    warnings.warn("convergence is not checked", RuntimeWarning, stacklevel=2)
    costs = []
    for step in range(num_iters):
        theta = theta - np.matmul(X.T, np.matmul(X, theta) - y) / len(y) * alpha
        costs.append(compute_cost(X, y, theta))
        log.debug("step %d, cost %g", step, costs[-1])
    return theta, costs


def feature_normalize(X):
    log.warning("using the sample standard deviation of %d rows", len(X))
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return np.divide(np.subtract(X, mu), sigma), mu, sigma


def normal_eqn(X, y):
    warnings.warn("prefer descent for wide data", DeprecationWarning, stacklevel=2)
    return np.matmul(np.linalg.pinv(X), y)
