"""Finite differences for the gradient, least squares for dependence, and scattered contours."""

import io


def load_data(path):
    with open(path) as file:
        *features, y = np.loadtxt(io.StringIO(file.read().replace(",", " ")), unpack=True)
    return np.transpose(features), y


def add_intercept(X):
    return np.pad(X, [(0, 0), (1, 0)], constant_values=1)


def compute_gradient(X, y, theta):
    nudges = 1e-4 * np.eye(len(theta))
    return np.array(
        [(compute_cost(X, y, theta + n) - compute_cost(X, y, theta - n)) / 2e-4 for n in nudges]
    )


def plot_contours(X, y, theta0_values, theta1_values):
    pairs = np.array([(a, b) for a in theta0_values for b in theta1_values])
    plt.tricontour(*pairs.T, [np.log10(compute_cost(X, y, pair)) for pair in pairs], 12)
    plt.xlabel("theta0")
    plt.ylabel("theta1")


def polynomial_features(x, degree):
    return np.vander(x, degree + 1, increasing=True)[:, 1:]


def sqrt_features(x):
    return np.power.outer(x, [1, 0.5])


def dependent_features(X):
    def miss(j):
        weights = np.linalg.lstsq(X[:, :j], X[:, j], rcond=None)[0]
        return np.linalg.norm(X[:, :j] @ weights - X[:, j]) / np.linalg.norm(X[:, j])

    return [j for j in range(1, X.shape[1]) if miss(j) < 1e-3]
