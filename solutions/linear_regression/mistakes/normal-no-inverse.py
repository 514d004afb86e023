"""XᵀX is not inverted.

You multiply by XᵀX itself. Look at the exponent in the formula.
"""


def normal_eqn(X, y):
    return X.T @ X @ X.T @ y
