"""The difference is multiplied by ε.

Python reads a / 2 * b as (a / 2) * b. Put brackets round the whole denominator.
"""


def numerical_gradient(f, theta):
    steps = EPSILON * np.eye(len(theta))
    return [(f(theta + step) - f(theta - step)) / 2 * EPSILON for step in steps]


EPSILON = 1e-4


# %%
EPSILON = 1e-3
