def compute_cost(X, y, theta):
    errors = (X @ theta - y).reshape(-1, 1)
    return float(errors.T @ errors) / (2 * len(y))
