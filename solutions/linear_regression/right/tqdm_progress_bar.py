"""Shows a tqdm progress bar, and guards against a sigma of zero."""

import numpy
from tqdm import tqdm


def compute_cost(X, y, theta):
    predictions = numpy.dot(X, theta)
    mse = numpy.mean(numpy.subtract(predictions, y) ** 2)
    return mse * 0.5


def gradient_descent(X, y, theta, alpha, num_iters):
    losses = []
    with tqdm(range(num_iters), desc="training", unit="epoch") as epochs:
        for _ in epochs:
            grad = numpy.dot(numpy.dot(X, theta) - y, X) / len(X)
            theta = theta - alpha * grad
            losses.append(compute_cost(X, y, theta))
            epochs.set_postfix(loss=losses[-1], refresh=False)
    return theta, losses


def feature_normalize(X):
    mu = numpy.mean(X, axis=0)
    sigma = numpy.std(X, axis=0)
    sigma = numpy.where(sigma == 0, 1.0, sigma)
    return (X - mu) / sigma, mu, sigma


def normal_eqn(X, y):
    solution = numpy.linalg.lstsq(X, y, rcond=None)
    return solution[0].ravel()
