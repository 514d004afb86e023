"""The rows are added but not averaged.

Divide by the number of rows in the cluster.
"""


def move_centroids(X, labels, centroids):
    moved = centroids.copy()
    for j in np.unique(labels):
        moved[j] = X[labels == j].sum(axis=0)
    return moved
