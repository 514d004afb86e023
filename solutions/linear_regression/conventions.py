"""Right answers that differ from the reference's."""


def gradient_descent(X, y, theta, alpha, num_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(compute_cost(X, y, theta))
    return theta, costs[:END]


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


END = None

# %% The cost before each step
END = -1
