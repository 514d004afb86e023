"""Prints in every function and on every step, to both stdout and stderr."""

import sys

import numpy as np


def compute_cost(X, y, theta):
    J = sum((X.dot(theta) - y) ** 2) / (2 * len(y))
    print("代价 J =", J)
    return J


def gradient_descent(X, y, theta, alpha, num_iters):
    print("Running gradient descent ...", file=sys.stderr)
    J_history = np.array([])
    for i in range(num_iters):
        theta = theta - alpha * (1 / len(y)) * X.T.dot(X.dot(theta) - y)
        print(f"iteration {i + 1}/{num_iters}: theta = {theta.tolist()}", end="  ", flush=True)
        J_history = np.append(J_history, compute_cost(X, y, theta))
    return theta, J_history


def feature_normalize(X):
    mu, sigma = np.mean(X, 0), np.std(X, 0)
    print("mean:", mu, "std:", sigma, sep="\n")
    return (X - mu) / sigma, mu, sigma


def normal_eqn(X, y):
    theta, _, rank, _ = np.linalg.lstsq(X, y, rcond=None)
    sys.stdout.write(f"rank {rank}, theta {theta}\n")
    return theta
