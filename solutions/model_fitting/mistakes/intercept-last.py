"""The ones are in the last column.

θ₀ is the first parameter, so its column comes first.
"""


def add_intercept(X):
    return np.c_[X, np.ones(len(X))]
