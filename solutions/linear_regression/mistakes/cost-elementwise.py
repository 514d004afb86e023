"""X and theta are multiplied element by element.

On NumPy arrays, * does not add up across the features. A prediction needs the matrix product.
"""


def compute_cost(X, y, theta):
    return np.sum((X * theta - y) ** 2) / (2 * len(y))


# %%
def compute_cost(X, y, theta):
    return np.sum((X * theta - y.reshape(-1, 1)) ** 2) / (2 * len(y))
