def compute_cost(X, y, theta):
    print(np.sum((X @ theta - y) ** 2) / (2 * len(y)))
