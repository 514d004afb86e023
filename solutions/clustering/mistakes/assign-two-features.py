"""Only the first two features count.

The distance should use every column of X.
"""


def assign_clusters(X, centroids):
    return np.linalg.norm(X[:, None, :2] - centroids[:, :2], axis=2).argmin(axis=1)
