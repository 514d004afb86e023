"""The first column is all ones.

That is x to the power 0. Start at the power 1, and end at degree.
"""


def polynomial_features(x, degree):
    return np.array([x**power for power in range(degree + 1)]).T


# %%
def polynomial_features(x, degree):
    return np.array([x**power for power in range(degree)]).T
