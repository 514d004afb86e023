"""Every product and sum is an einsum."""

import numpy as np


def compute_cost(X, y, theta):
    r = np.einsum("ij,j->i", X, theta) - y
    return np.einsum("i,i->", r, r) / (2 * len(r))


def gradient_descent(X, y, theta, alpha, num_iters):
    history = np.empty(num_iters)
    for k in range(num_iters):
        r = np.einsum("ij,j->i", X, theta) - y
        theta = theta - np.einsum(",i,ij->j", alpha / len(r), r, X)
        history[k] = compute_cost(X, y, theta)
    return theta, history


def feature_normalize(X):
    mu = np.einsum("ij->j", X) / len(X)
    d = X - mu
    sigma = np.sqrt(np.einsum("ij,ij->j", d, d) / len(X))
    return np.einsum("ij,j->ij", d, 1 / sigma), mu, sigma


def normal_eqn(X, y):
    return np.einsum("ji,i->j", np.linalg.pinv(X), y)
