"""The two features are in rows.

Each example is a row, and each feature a column.
"""


def sqrt_features(x):
    return np.array([x, np.sqrt(x)])
