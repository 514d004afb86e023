"""Each entry of XᵀX is inverted on its own.

On a NumPy array, ** -1 and 1 / A work entry by entry. The inverse of a matrix is in np.linalg.
"""


def normal_eqn(X, y):
    return (X.T @ X) ** -1 @ X.T @ y
