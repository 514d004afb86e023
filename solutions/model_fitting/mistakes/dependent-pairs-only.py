"""It misses a column that is made from several others.

Comparing columns two at a time cannot find a sum. Test each against all the earlier ones together.
"""


def dependent_features(X):
    rank = np.linalg.matrix_rank
    return [j for j in range(X.shape[1]) if any(rank(X[:, [k, j]]) < 2 for k in range(j))]
