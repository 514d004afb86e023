"""The cost works for one feature only.

It is right when X has two columns, and not when it has more. Every column needs its parameter.
"""


def compute_cost(X, y, theta):
    errors = theta[0] + theta[1] * X[:, 1] - y
    return np.sum(errors**2) / (2 * len(y))


# %%
def compute_cost(X, y, theta):
    intercept, slope = theta
    return np.sum((intercept + slope * X[:, 1] - y) ** 2) / (2 * len(y))
