"""The highest power is missing.

range stops before its second argument.
"""


def polynomial_features(x, degree):
    return np.array([x**power for power in range(1, degree)]).T
