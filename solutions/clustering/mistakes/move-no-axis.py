"""All the features are averaged together.

Take the mean of each column by itself.
"""


def move_centroids(X, labels, centroids):
    moved = centroids.copy()
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean()
    return moved
