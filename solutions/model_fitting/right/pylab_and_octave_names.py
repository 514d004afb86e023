"""Star imports, and the names of the Octave exercises."""

from pylab import *


def loadData(path):
    try:
        data = loadtxt(path, delimiter=",")
    except ValueError:
        data = loadtxt(path)
    return data[:, 0:-1], data[:, -1]


def addIntercept(X):
    return hstack((ones((size(X, 0), 1)), X))


def plotFit(x, y, theta, x_label, y_label):
    figure()
    plot(x, y, "rx", markersize=10)
    across = arange(x.min(), x.max(), 0.1)
    plot(across, theta[0] + theta[1] * across, "-")
    xlabel(x_label)
    ylabel(y_label)
    legend(["Training data", "Linear regression"])
    show()


def computeGradient(X, y, theta):
    return dot(transpose(X), dot(X, theta) - y) / size(y)


def plotContours(X, y, theta0_vals, theta1_vals):
    J_vals = zeros((len(theta0_vals), len(theta1_vals)))
    for i, j in np.ndindex(J_vals.shape):
        J_vals[i, j] = compute_cost(X, y, array([theta0_vals[i], theta1_vals[j]]))
    contour(theta0_vals, theta1_vals, transpose(J_vals), logspace(-2, 2, 15))
    xlabel("theta_0")
    ylabel("theta_1")
    show()


def descend(X, y, theta, alpha, tolerance, max_iters):
    J = zeros(max_iters + 1)
    J[0] = compute_cost(X, y, theta)
    for k in range(1, max_iters + 1):
        theta = theta - alpha * computeGradient(X, y, theta)
        J[k] = compute_cost(X, y, theta)
        if J[k] > J[k - 1] - tolerance:
            break
    return theta, J[: k + 1]


def plotCost(J_history):
    plot(arange(len(J_history)), J_history, "-b", linewidth=2)
    xlabel("Number of iterations")
    ylabel("Cost J")
    show()


def polyFeatures(x, p):
    return x.reshape(-1, 1) ** arange(1, p + 1)
