"""A transpose is on the wrong side, or missing.

Follow the shapes through your product. The matrix to invert is n by n, and the result has n
entries.
"""


def normal_eqn(X, y):
    return np.linalg.pinv(X @ X.T) @ X.T @ y


# %%
def normal_eqn(X, y):
    return np.linalg.inv(X @ X.T) @ X.T @ y


# %%
def normal_eqn(X, y):
    return np.linalg.pinv(X.T @ X) @ X @ y
