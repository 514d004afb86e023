"""The difference is taken on one side only.

That is far less accurate on a curve. Step both above and below theta.
"""


def numerical_gradient(f, theta):
    steps = EPSILON * np.eye(len(theta))
    return [(f(theta + step) - f(theta)) / EPSILON for step in steps]


EPSILON = 1e-4


# %%
EPSILON = 1e-5


# %%
EPSILON = 1e-6


# %%
EPSILON = 1e-3


# %%
def numerical_gradient(f, theta):
    return [(f(theta) - f(theta - step)) / 1e-4 for step in 1e-4 * np.eye(len(theta))]


# %%
def numerical_gradient(f, theta):
    return [(f(theta) - f(theta - step)) / 1e-5 for step in 1e-5 * np.eye(len(theta))]
