"""Only the last row of each cluster is added.

With a repeated index, a[labels] += X adds just once. Sum the rows of each cluster in turn.
"""


def move_centroids(X, labels, centroids):
    sums = np.zeros_like(centroids)
    sums[labels] += X
    sizes = np.bincount(labels, minlength=len(centroids))[:, None]
    return np.where(sizes, sums / np.maximum(sizes, 1), centroids)
