"""Vectors are labelled DataFrames and the cost is a one-element Series; ddof 0."""

from numpy.linalg import lstsq
from pandas import DataFrame, Series


def labelled(theta):
    return DataFrame({"value": theta}, index=[f"theta_{j}" for j in range(len(theta))])


def half_mse(errors):
    return (errors**2).mean() / 2


def compute_cost(X, y, theta):
    return Series({"cost": half_mse(X.dot(theta) - y)})


def gradient_descent(X, y, theta, alpha, num_iters):
    errors = X.dot(theta) - y
    costs = [half_mse(errors)]
    for _ in range(num_iters):
        theta = theta - alpha * errors.dot(X) / len(errors)
        errors = X.dot(theta) - y
        costs.append(half_mse(errors))
    return labelled(theta), DataFrame({"cost": costs})


def feature_normalize(X):
    table = DataFrame(X).add_prefix("x")
    mu, sigma = table.mean(), table.std(ddof=0)
    return table.sub(mu).div(sigma), mu.to_frame("mu").T, sigma.to_frame("sigma").T


def normal_eqn(X, y):
    return labelled(lstsq(X, y, rcond=None)[0])
