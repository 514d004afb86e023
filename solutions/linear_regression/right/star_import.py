"""Takes every name from star imports, numpy's sum included."""

# ruff: noqa: F403, F405

from numpy import *
from numpy.linalg import *


def computeCost(X, y, theta):
    return sum(square(dot(X, theta) - y)) / (2 * size(y))


def gradientDescent(X, y, theta, alpha, iterations):
    J = zeros(iterations)
    for i in arange(iterations):
        theta = theta - alpha * sum(transpose(X) * (dot(X, theta) - y), 1) / size(y)
        J[i] = computeCost(X, y, theta)
    return theta, J


def featureNormalize(X):
    mu = mean(X, 0)
    sigma = std(X, 0)
    return divide(X - outer(ones(len(X)), mu), sigma), mu, sigma


def normalEquation(X, y):
    if matrix_rank(X) < shape(X)[1]:
        return dot(pinv(X), y)
    return dot(inv(dot(transpose(X), X)), dot(transpose(X), y))
