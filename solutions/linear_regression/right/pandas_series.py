"""Works in pandas and returns Series and a DataFrame, with pandas' own ddof 1."""

import numpy as np
import pandas as pd


def compute_cost(X, y, theta):
    return pd.Series(X @ theta).sub(y).pow(2).mean() / 2


def gradient_descent(X, y, theta, alpha, num_iters):
    costs = {}
    for step in range(1, num_iters + 1):
        theta = theta - alpha * (X @ theta - y) @ X / len(X)
        costs[step] = compute_cost(X, y, theta)
    return pd.Series(theta, name="theta"), pd.Series(costs, name="cost", dtype=float)


def feature_normalize(X):
    frame = pd.DataFrame(X)
    return (frame - frame.mean()) / frame.std(), frame.mean(), frame.std()


def normal_eqn(X, y):
    return pd.DataFrame(np.linalg.pinv(X)).dot(pd.Series(y))
