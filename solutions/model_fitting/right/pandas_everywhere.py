"""Frames and series come back, and pandas does the drawing."""


def load_data(path):
    table = pd.read_csv(path, sep=r"[,\s]+", header=None, engine="python")
    return table.iloc[:, :-1], table.iloc[:, -1]


def add_intercept(X):
    table = pd.DataFrame(X)
    table.insert(0, "Ones", 1)
    return table


def plot_fit(x, y, theta, x_label, y_label):
    table = pd.DataFrame({x_label: x, y_label: y, "fit": theta[0] + theta[1] * x})
    ax = table.plot.scatter(x=x_label, y=y_label, figsize=(12, 8))
    return table.plot(x=x_label, y="fit", ax=ax, color="red")


def compute_gradient(X, y, theta):
    table = pd.DataFrame(X)
    return table.mul(table.dot(theta) - y, axis=0).mean()


def plot_contours(X, y, theta0_values, theta1_values):
    rows = [(a, b, compute_cost(X, y, [a, b])) for a in theta0_values for b in theta1_values]
    table = pd.DataFrame(rows, columns=["a", "b", "J"]).pivot(index="b", columns="a", values="J")
    plt.contour(table.columns, table.index, table, levels=15)
    plt.gca().set(xlabel="intercept", ylabel="slope")


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = {0: compute_cost(X, y, theta)}
    for step in range(1, max_iters + 1):
        theta = theta - alpha * ((X @ theta - y) @ X) / len(X)
        costs[step] = compute_cost(X, y, theta)
        if costs[step - 1] - costs[step] < tolerance:
            break
    return pd.Series(theta), pd.Series(costs)


def plot_cost(cost_history):
    pd.Series(cost_history).plot(xlabel="step", ylabel="cost", logy=True, grid=True)


def judge_history(cost_history, tolerance):
    change = pd.Series(cost_history).diff().iloc[-1]
    if pd.isna(change) or change >= tolerance:
        return "diverging"
    return "converged" if change > -tolerance else "slow"


def scale_by_range(X):
    table = pd.DataFrame(X)
    mu, span = table.mean(), table.max() - table.min()
    return (table - mu) / span, mu, span


def predict(x, theta, mu, span):
    return add_intercept([(x - mu) / span]).dot(theta)


def polynomial_features(x, degree):
    return pd.DataFrame({f"x^{power}": x**power for power in range(1, degree + 1)})


def sqrt_features(x):
    return pd.DataFrame({"x": x}).assign(root=lambda table: table.x**0.5)


def dependent_features(X):
    ranks = pd.Series([np.linalg.matrix_rank(X[:, : j + 1]) for j in range(X.shape[1])])
    return ranks.index[ranks.duplicated()]
