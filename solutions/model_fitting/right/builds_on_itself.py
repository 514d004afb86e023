"""Each function calls the others wherever it can, those further down too."""


def plot_fit(x, y, theta, x_label, y_label):
    plt.errorbar(x, y, fmt="o")
    x = np.sort(x)
    plt.plot(x, [predict(np.array([v]), theta, np.zeros(1), np.ones(1)) for v in x])
    plt.gca().set(xlabel=x_label, ylabel=y_label)


def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for a in theta0_values] for b in theta1_values]
    plt.contour(theta0_values, theta1_values, J, levels=3)
    path = [np.zeros(2)]
    for _ in range(10):
        path.append(descend(X, y, path[-1], 0.05, 0, 5)[0])
    plt.plot(*np.transpose(path), "r.-")
    plt.gca().set(xlabel="theta0", ylabel="theta1")


def descend(X, y, theta, alpha, tolerance, max_iters):
    history = [compute_cost(X, y, theta)]
    verdict = "slow"
    while verdict == "slow" and len(history) <= max_iters:
        theta = theta - alpha * compute_gradient(X, y, theta)
        history += [compute_cost(X, y, theta)]
        verdict = judge_history(history, tolerance)
    print("Stopped:", verdict)
    return theta, history


def predict(x, theta, mu, span):
    return float(add_intercept(np.atleast_2d((x - mu) / span))[0] @ theta)


def sqrt_features(x):
    return polynomial_features(np.sqrt(x), 2)[:, ::-1]
