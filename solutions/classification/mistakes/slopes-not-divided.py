"""The difference is not divided by ε.

Python reads a / 2 * b as (a / 2) * b. Divide by 2ε, with brackets round the whole denominator.
"""


def numerical_gradient(f, theta):
    steps = 1e-6 * np.eye(len(theta))
    return [(f(theta + step) - f(theta - step)) / 2 * 1e-6 for step in steps]


# %%
def numerical_gradient(f, theta):
    return [f(theta + step) - f(theta - step) for step in 1e-3 * np.eye(len(theta))]
