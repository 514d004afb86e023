"""Pure Python with index loops, plain lists, and Gram-Schmidt for the least squares."""

import math


def compute_cost(X, y, theta):
    total = 0.0
    for i in range(len(y)):
        guess = 0.0
        for j in range(len(theta)):
            guess += X[i][j] * theta[j]
        total += (guess - y[i]) ** 2
    return total / (2 * len(y))


def gradient_descent(X, y, theta, alpha, num_iters):
    rows, targets, theta = X.tolist(), y.tolist(), theta.tolist()
    m, n = len(rows), len(theta)
    history = []
    for _ in range(num_iters):
        sums = [0.0] * n
        for i in range(m):
            error = -targets[i]
            for j in range(n):
                error += rows[i][j] * theta[j]
            for j in range(n):
                sums[j] += error * rows[i][j]
        for j in range(n):
            theta[j] -= alpha * sums[j] / m
        history.append(compute_cost(rows, targets, theta))
    return theta, history


def feature_normalize(X):
    rows = X.tolist()
    m, n = len(rows), len(rows[0])
    mu, sigma = [0.0] * n, [0.0] * n
    for j in range(n):
        for i in range(m):
            mu[j] += rows[i][j]
        mu[j] /= m
        for i in range(m):
            sigma[j] += (rows[i][j] - mu[j]) ** 2
        sigma[j] = math.sqrt(sigma[j] / m)
        for i in range(m):
            rows[i][j] = (rows[i][j] - mu[j]) / sigma[j]
    return rows, mu, sigma


def normal_eqn(X, y):
    m, n = X.shape
    columns = X.T.tolist() + [y.tolist()]
    lengths = [math.hypot(*column) for column in columns]
    shares = {}
    for j in range(n):
        left = math.hypot(*columns[j])
        if left <= 1e-11 * lengths[j]:
            continue  # The earlier columns already explain this one.
        shares[j] = [0.0] * (n + 1)
        for k in range(j + 1, n + 1):
            for i in range(m):
                shares[j][k] += columns[j][i] * columns[k][i] / left**2
            for i in range(m):
                columns[k][i] -= shares[j][k] * columns[j][i]
    theta = [0.0] * n
    for j in reversed(shares):
        theta[j] = shares[j][n]
        for k in range(j + 1, n):
            theta[j] -= shares[j][k] * theta[k]
    return theta
