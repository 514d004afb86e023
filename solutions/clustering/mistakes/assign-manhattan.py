"""The distance is not Euclidean.

Square each difference before you add them up.
"""


def assign_clusters(X, centroids):
    return abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)


# %%
def assign_clusters(X, centroids):
    return ((X[:, None] - centroids).sum(axis=2) ** 2).argmin(axis=1)
