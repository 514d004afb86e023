"""Validates, copies and then works in place, with guards against dividing by zero."""

import scipy.linalg


def load_data(path: str) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_table(path, sep=r"\s*,\s*|\s+", header=None, engine="python").dropna(axis=1)
    y = table.pop(table.columns[-1])
    return table.values.astype(float).squeeze(), y.values


def add_intercept(X):
    result = np.ones((X.shape[0], X.shape[1] + 1))
    result[:, 1:] = X
    return result


def compute_gradient(X, y, theta):
    assert X.shape == (len(y), len(theta))
    return np.einsum("ij,i->j", X, np.einsum("ij,j->i", X, theta) - y) / y.size


def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for a in theta0_values] for b in theta1_values]
    plt.contourf(theta0_values, theta1_values, np.log(np.add(J, 1e-12)), 3, extend="both")
    plt.axis("equal")
    plt.xlabel("theta0")
    plt.ylabel("theta1")


def descend(X, y, theta, alpha, tolerance=1e-9, max_iters=1000):
    if alpha <= 0 or max_iters < 1:
        raise ValueError("alpha and max_iters must be positive")
    theta, history = theta.astype(float), np.full(max_iters, np.nan)
    previous = compute_cost(X, y, theta)
    for k in range(max_iters):
        theta -= alpha * compute_gradient(X, y, theta)
        history[k] = compute_cost(X, y, theta)
        if not np.isfinite(history[k]) or previous - history[k] <= tolerance:
            break
        previous = history[k]
    return theta, history[~np.isnan(history)]


def plot_cost(cost_history):
    plt.scatter(np.arange(len(cost_history)) + 1, cost_history, s=4)
    plt.xlim(1, len(cost_history))
    plt.xscale("log")
    plt.xlabel("step")
    plt.ylabel("cost")


def judge_history(cost_history, tolerance):
    if not np.all(np.isfinite(cost_history)):
        return "diverging"
    change = np.diff(cost_history)[-1]
    return np.select(
        [change <= -tolerance, change >= tolerance], ["slow", "diverging"], "converged"
    )


def scale_by_range(X):
    X = X.copy()
    mu, span = X.mean(axis=0), X.max(axis=0) - X.min(axis=0)
    X -= mu
    X /= span + 1e-8
    return X, mu, span


def predict(x, theta, mu, span):
    slopes = theta[1:] / span
    return slopes @ x + theta[0] - slopes @ mu


def polynomial_features(x, degree):
    return np.cumprod(np.tile(x[:, None], degree), axis=1)


def dependent_features(X):
    ranks = [scipy.linalg.orth(X[:, : j + 1], rcond=1e-10).shape[1] for j in range(X.shape[1])]
    return np.flatnonzero(np.diff(ranks) == 0) + 1
