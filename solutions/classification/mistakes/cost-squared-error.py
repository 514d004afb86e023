"""This is a squared error.

Classification uses the log loss, which punishes a sure, wrong answer far more.
"""


def logistic_cost(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return np.mean((h - y) ** 2)


# %%
def logistic_cost(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return np.mean((h - y) ** 2) / 2
