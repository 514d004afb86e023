"""Only the examples with y = 1 count.

A benign tumour has a loss too: the second term of the formula.
"""


def logistic_cost(X, y, theta):
    return np.mean(y * np.logaddexp(0, -X @ theta))
