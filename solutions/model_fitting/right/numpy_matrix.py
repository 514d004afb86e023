"""np.matrix, where * multiplies matrices."""


def load_data(path):
    data = pd.read_csv(path, header=None)
    if data.shape[1] == 1:
        data = pd.read_csv(path, header=None, sep=r"\s+")
    cols = data.shape[1]
    return np.matrix(data.iloc[:, : cols - 1].values), np.matrix(data.iloc[:, cols - 1 :].values)


def add_intercept(X):
    return np.insert(np.matrix(X), 0, values=1, axis=1)


def compute_gradient(X, y, theta):
    X, y, theta = np.matrix(X), np.matrix(y).T, np.matrix(theta)
    return (X * theta.T - y).T * X / len(X)


def descend(X, y, theta, alpha, tolerance, max_iters):
    theta = np.matrix(theta)
    costs = [compute_cost(X, y, theta.A1)]
    while len(costs) <= max_iters:
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta.A1))
        if not costs[-2] - costs[-1] >= tolerance:
            break
    return theta, np.array(costs)


def plot_cost(cost_history):
    plt.plot(np.matrix(cost_history).T.A, "r")
    plt.xlabel("Iterations")
    plt.ylabel("Cost")


def scale_by_range(X):
    X = np.matrix(X)
    return (X - X.mean(0)) / (X.max(0) - X.min(0)), X.mean(0), X.max(0) - X.min(0)


def predict(x, theta, mu, span):
    return add_intercept((x - mu) / span) * np.matrix(theta).T
