def compute_cost(X, y, theta, m):
    return np.sum((X @ theta - y) ** 2) / (2 * m)
