"""The second column is half of x.

x ** 1 / 2 raises x to the power 1, and then halves it. An exponent that is a fraction needs
brackets.
"""


def sqrt_features(x):
    return np.column_stack([x, x**1 / 2])
