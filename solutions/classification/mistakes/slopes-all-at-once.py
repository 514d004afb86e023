"""All the parameters move at once.

For each slope, move one parameter and keep the others still.
"""


def numerical_gradient(f, theta):
    return [(f(theta + 1e-4) - f(theta - 1e-4)) / 2e-4 for _ in theta]
