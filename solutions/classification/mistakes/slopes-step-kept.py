"""The earlier parameters stay moved.

Start from theta again for each slope, so that only one parameter has moved.
"""


def numerical_gradient(f, theta):
    steps = 1e-4 * np.tri(len(theta))
    return [(f(theta + step) - f(theta - step)) / 2e-4 for step in steps]
