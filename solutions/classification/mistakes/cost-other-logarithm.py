"""The logarithm has the wrong base.

ln is the natural logarithm, which NumPy calls log.
"""


def logistic_cost(X, y, theta):
    z = X @ theta
    losses = np.logaddexp(0, z) - y * z
    return losses.mean() / np.log(10)


# %%
def logistic_cost(X, y, theta):
    z = X @ theta
    losses = np.logaddexp(0, z) - y * z
    return losses.mean() / np.log(2)
