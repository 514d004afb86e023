"""Indexed loops and lists throughout, and one call of pyplot for each point."""

import math


def load_data(path):
    X, y = [], []
    for line in open(path):
        numbers = [float(word) for word in line.replace(",", " ").split()]
        if numbers:
            X.append(numbers[:-1])
            y.append(numbers[-1])
    return X, y


def add_intercept(X):
    return [[1] + list(row) for row in X]


def plot_fit(x, y, theta, x_label, y_label):
    for i in range(len(x)):
        plt.plot(x[i], y[i], "rx")
    ends = [min(x), max(x)]
    plt.plot(ends, [theta[0] + theta[1] * end for end in ends])
    plt.xlabel(x_label)
    plt.ylabel(y_label)
    plt.show()


def error(X, y, theta, i):
    h = 0
    for j in range(len(theta)):
        h += theta[j] * X[i][j]
    return h - y[i]


def cost(X, y, theta):
    total = 0
    for i in range(len(y)):
        total += error(X, y, theta, i) ** 2
    return total / (2 * len(y))


def compute_gradient(X, y, theta):
    slopes = [0] * len(theta)
    for j in range(len(theta)):
        for i in range(len(y)):
            slopes[j] += error(X, y, theta, i) * X[i][j] / len(y)
    return slopes


def plot_contours(X, y, theta0_values, theta1_values):
    J = np.zeros((len(theta0_values), len(theta1_values)))
    for i in range(len(theta0_values)):
        for j in range(len(theta1_values)):
            J[i, j] = cost(X, y, [theta0_values[i], theta1_values[j]])
    plt.contour(theta0_values, theta1_values, J.T, np.logspace(-2, 3, 20))
    plt.xlabel("theta0")
    plt.ylabel("theta1")
    plt.show()


def descend(X, y, theta, alpha, tolerance, max_iters):
    history = []
    before = cost(X, y, theta)
    while len(history) < max_iters:
        slopes = compute_gradient(X, y, theta)
        theta = [theta[j] - alpha * slopes[j] for j in range(len(theta))]
        after = cost(X, y, theta)
        history.append(after)
        if before - after < tolerance:
            return theta, history
        before = after
    return theta, history


def plot_cost(cost_history):
    for i in range(1, len(cost_history)):
        plt.plot([i, i + 1], [cost_history[i - 1], cost_history[i]], "b-")
    plt.xlabel("Iterations")
    plt.ylabel("J")
    plt.show()


def judge_history(cost_history, tolerance):
    last = cost_history[len(cost_history) - 1]
    before = cost_history[len(cost_history) - 2]
    if math.isnan(last) or math.isinf(last):
        return "diverging"
    elif last - before >= tolerance:
        return "diverging"
    elif before - last >= tolerance:
        return "slow"
    else:
        return "converged"


def scale_by_range(X):
    mu = [sum(column) / len(column) for column in zip(*X)]
    span = [max(column) - min(column) for column in zip(*X)]
    return [[(row[j] - mu[j]) / span[j] for j in range(len(mu))] for row in X], mu, span


def predict(x, theta, mu, span):
    total = theta[0]
    for j in range(len(x)):
        total += theta[j + 1] * (x[j] - mu[j]) / span[j]
    return total


def polynomial_features(x, degree):
    return [[value**power for power in range(1, degree + 1)] for value in x]


def sqrt_features(x):
    return [[value, math.sqrt(value)] for value in x]


def dependent_features(X):
    basis, drop = [], []
    for j in range(len(X[0])):
        column = rest = [row[j] for row in X]
        for unit in basis:
            along = sum(a * b for a, b in zip(rest, unit))
            rest = [a - along * b for a, b in zip(rest, unit)]
        if math.hypot(*rest) < 1e-8 * math.hypot(*column):
            drop.append(j)
        else:
            basis.append([a / math.hypot(*rest) for a in rest])
    return drop
