"""Matrices are multiplied element by element.

On NumPy arrays, * is not the matrix product.
"""


def normal_eqn(X, y):
    return np.linalg.pinv(X.T * X) * X.T * y


# %%
def normal_eqn(X, y):
    return np.linalg.pinv(X.T @ X) * X.T * y


# %%
def normal_eqn(X, y):
    return np.linalg.pinv(X.T @ X) @ X.T * y
