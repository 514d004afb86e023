def compute_cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * m)


# %%
m = 97
