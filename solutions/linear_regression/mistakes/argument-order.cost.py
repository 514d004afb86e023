def compute_cost(theta, X, y):
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))
