"""The sum is divided by the number of all rows.

Divide by the number of rows in the cluster.
"""


def move_centroids(X, labels, centroids):
    moved = centroids.copy()
    for j in np.unique(labels):
        moved[j] = X[labels == j].sum(axis=0) / len(X)
    return moved
