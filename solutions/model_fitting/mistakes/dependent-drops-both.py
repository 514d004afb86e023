"""It drops the earlier columns of a dependent group too.

Then what they say is lost altogether. Test each column only against those to its left.
"""


def dependent_features(X):
    rank = np.linalg.matrix_rank
    return [j for j in range(X.shape[1]) if rank(np.delete(X, j, axis=1)) == rank(X)]
