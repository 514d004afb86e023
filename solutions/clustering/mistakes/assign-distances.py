"""The result holds distances.

Return which centroid is nearest, not how near it is.
"""


def assign_clusters(X, centroids):
    distances = np.linalg.norm(X[:, None] - centroids, axis=2)
    return distances.min(axis=1)


# %%
def assign_clusters(X, centroids):
    distances = np.linalg.norm(X[:, None] - centroids, axis=2)
    return distances.min(axis=1) ** 2
