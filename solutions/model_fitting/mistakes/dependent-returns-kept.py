"""It returns the columns to keep.

Return the indices of the others, which are to be dropped.
"""


def dependent_features(X):
    rank = np.linalg.matrix_rank
    return [j for j in range(X.shape[1]) if not j or rank(X[:, : j + 1]) > rank(X[:, :j])]
