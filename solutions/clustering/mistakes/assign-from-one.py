"""The centroids are counted from 1.

The first centroid has the label 0.
"""


def assign_clusters(X, centroids):
    distances = np.linalg.norm(X[:, None] - centroids, axis=2)
    return distances.argmin(axis=1) + 1
