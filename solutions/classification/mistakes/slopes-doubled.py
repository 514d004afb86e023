"""The slopes are twice what they should be.

The two points are 2ε apart.
"""


def numerical_gradient(f, theta):
    steps = 1e-4 * np.eye(len(theta))
    return [(f(theta + step) - f(theta - step)) / 1e-4 for step in steps]
