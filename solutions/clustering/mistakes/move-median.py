"""The centroids move to the median.

k-means uses the mean.
"""


def move_centroids(X, labels, centroids):
    moved = centroids.copy()
    for j in np.unique(labels):
        moved[j] = np.median(X[labels == j], axis=0)
    return moved
