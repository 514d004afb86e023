"""The powers are in rows.

Each example is a row, and each power a column.
"""


def polynomial_features(x, degree):
    return np.array([x**power for power in range(1, degree + 1)])
