"""The slopes have the wrong sign.

Subtract the value below from the value above.
"""


def numerical_gradient(f, theta):
    steps = 1e-4 * np.eye(len(theta))
    return [(f(theta - step) - f(theta + step)) / 2e-4 for step in steps]
