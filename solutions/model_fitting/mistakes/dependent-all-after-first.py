"""Every column after a dependent one is dropped too.

A dependent column adds nothing to the rank, so from then on the rank lags behind the count. Ask
whether each column raises it.
"""


def dependent_features(X):
    rank = np.linalg.matrix_rank
    return [j for j in range(X.shape[1]) if rank(X[:, : j + 1]) < j + 1]
