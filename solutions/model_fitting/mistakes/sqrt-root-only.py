"""Only the square root is returned.

The model keeps x as a feature too, in the first column.
"""


def sqrt_features(x):
    return np.sqrt(x)
