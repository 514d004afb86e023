"""Each row gets its farthest centroid.

Look for the smallest distance.
"""


def assign_clusters(X, centroids):
    distances = np.linalg.norm(X[:, None] - centroids, axis=2)
    return distances.argmax(axis=1)
