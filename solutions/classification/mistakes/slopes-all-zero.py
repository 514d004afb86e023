"""Every slope is 0.

See that f gets two different points, and that each slope is kept. After above = theta, both names
mean the same array. theta.copy() makes a new one.
"""


def numerical_gradient(f, theta):
    slopes = []
    for j in range(len(theta)):
        above = below = theta
        above[j] += 1e-4
        below[j] -= 1e-4
        slopes.append((f(above) - f(below)) / 2e-4)
    return slopes
