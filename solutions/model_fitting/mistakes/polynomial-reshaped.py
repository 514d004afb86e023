"""The right numbers are in the wrong places.
reshape keeps the numbers in their order, so it does not turn rows into columns. Transposing does.
"""


def polynomial_features(x, degree):
    return np.array([x**power for power in range(1, degree + 1)]).reshape(len(x), degree)
