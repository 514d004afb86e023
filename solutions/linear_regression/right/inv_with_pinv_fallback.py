"""Tries inv and falls back on pinv when it raises; works in place on copies."""

import numpy as np
from numpy.linalg import LinAlgError, inv, pinv


def compute_cost(X, y, theta):
    work = X.dot(theta)
    work -= y
    work **= 2
    return work.sum() / (2.0 * len(work))


def gradient_descent(X, y, theta, alpha, num_iters):
    theta = theta.copy()
    history = [0.0] * num_iters
    for i in range(num_iters):
        theta -= (alpha / len(y)) * (X.dot(theta) - y).dot(X)
        history[i] = compute_cost(X, y, theta)
    return theta, history


def feature_normalize(X):
    X = X.copy()
    mu = np.mean(X, axis=0)
    X -= mu
    sigma = np.std(X, axis=0)
    X /= sigma
    return X, mu, sigma


def normal_eqn(X, y):
    gram = X.T.dot(X)
    try:
        inverse = inv(gram)
    except LinAlgError:
        inverse = pinv(gram)
    return inverse.dot(X.T).dot(y)
