"""The ones are a row, and not a column.

Each example needs a 1 of its own. Check the axis along which you join.
"""


def add_intercept(X):
    return np.vstack([np.ones(X.shape[1]), X])
