"""It does not cope with a singular XᵀX.

When one feature repeats another, XᵀX has no ordinary inverse, though a best fit still exists.
Read what the lesson says about the pseudo-inverse.
"""


def normal_eqn(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y


# %%
def normal_eqn(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)
