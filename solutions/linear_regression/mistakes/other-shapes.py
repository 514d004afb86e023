def compute_cost(X, y, theta):
    errors = X @ theta - y
    return (errors.T @ errors)[0, 0] / (2 * len(y))
