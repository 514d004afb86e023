"""Each centroid gets its nearest row.

There should be one label for each row of X. Look at the axis along which you search.
"""


def assign_clusters(X, centroids):
    distances = np.linalg.norm(X[:, None] - centroids, axis=2)
    return distances.argmin(axis=0)
