"""The two terms have opposite signs.

The minus sign in front applies to both. Look at your brackets.
"""


def logistic_cost(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return np.mean(-y * np.log(h) + (1 - y) * np.log(1 - h))
