"""A very large margin breaks the cost.

h rounds to 0 or 1 there, and the logarithm of 0 is infinite. Keep h away from both, or work from
the margin.
"""


def logistic_cost(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))


# %%
def logistic_cost(X, y, theta):
    z = X @ theta
    return np.mean(np.log(1 + np.exp(z)) - y * z)
