"""The step ε is too large.

Over a long step, the function bends. Use an ε from 1e-6 to 1e-3.
"""


def numerical_gradient(f, theta):
    steps = EPSILON * np.eye(len(theta))
    return [(f(theta + step) - f(theta - step)) / (2 * EPSILON) for step in steps]


EPSILON = 1e-2


# %%
EPSILON = 0.1


# %%
EPSILON = 1.0
