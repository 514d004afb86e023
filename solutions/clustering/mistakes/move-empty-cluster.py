"""A centroid with no rows does not stay where it is.

Keep its old place, so that the result still has k rows.
"""


def move_centroids(X, labels, centroids):
    return np.array([X[labels == j].mean(axis=0) for j in range(len(centroids))])


# %%
def move_centroids(X, labels, centroids):
    moved = np.zeros_like(centroids)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


# %%
def move_centroids(X, labels, centroids):
    return np.array([X[labels == j].mean(axis=0) for j in np.unique(labels)])
