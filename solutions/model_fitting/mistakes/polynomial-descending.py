"""The powers are in reverse order.

The first column is x itself, and the highest power comes last.
"""


def polynomial_features(x, degree):
    return np.array([x**power for power in range(degree, 0, -1)]).T
