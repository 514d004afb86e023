"""Every vector is a column."""


def load_data(path):
    with open(path) as file:
        separator = "," if "," in file.readline() else None
    table = np.genfromtxt(path, delimiter=separator)
    return np.hsplit(table, [-1])


def add_intercept(X):
    return np.concatenate([np.ones_like(X[:, :1]), X], axis=1)


def plot_fit(x, y, theta, x_label, y_label):
    x, y = x.reshape(-1, 1), y.reshape(-1, 1)
    plt.scatter(x, y)
    plt.plot(x, add_intercept(x) @ theta.reshape(-1, 1))
    plt.xlabel(x_label)
    plt.ylabel(y_label)


def compute_gradient(X, y, theta):
    return X.T @ (X @ theta.reshape(-1, 1) - y.reshape(-1, 1)) / X.shape[0]


def descend(X, y, theta, alpha, tolerance, max_iters):
    theta, y = theta.reshape(-1, 1).copy(), y.reshape(-1, 1)
    cost = lambda: (X @ theta - y).T @ (X @ theta - y) / (2 * len(y))
    history = []
    for _ in range(max_iters):
        history.append(cost())
        theta -= alpha * compute_gradient(X, y, theta)
        if history[-1] - cost() < tolerance:
            break
    return theta, history


def scale_by_range(X):
    mu, span = X.mean(0, keepdims=True), np.ptp(X, 0, keepdims=True)
    return (X - mu) / span, mu, span


def predict(x, theta, mu, span):
    return add_intercept(((x - mu) / span).reshape(1, -1)) @ theta.reshape(-1, 1)


def polynomial_features(x, degree):
    return np.hstack([x[:, None] ** (k + 1) for k in range(degree)])


def sqrt_features(x):
    return np.hstack([x[:, None], np.sqrt(x[:, None])])
