"""The result has not settled.

A row is not with its nearest centroid, or a centroid is not the mean of its rows. See that both
steps are repeated until nothing changes, and that you return the last centroids and labels.
"""


def k_means(X, k, rng):
    centroids = random_start(X, k, rng)
    for _ in range(1):
        labels = assign_clusters(X, centroids)
        centroids = move_centroids(X, labels, centroids)
    return centroids, labels


# %%
def k_means(X, k, rng):
    centroids = random_start(X, k, rng)
    for _ in range(20):
        labels = assign_clusters(X, centroids)
        centroids = move_centroids(X, labels, centroids)
    return centroids, labels


# %%
def k_means(X, k, rng):
    centroids, old = random_start(X, k, rng), np.inf
    while abs(centroids - old).max() > 0.1:
        old, centroids = centroids, move_centroids(X, assign_clusters(X, centroids), centroids)
    return centroids, assign_clusters(X, centroids)


# %%
def k_means(X, k, rng):
    centroids, sizes = random_start(X, k, rng), None
    while True:
        labels = assign_clusters(X, centroids)
        centroids = move_centroids(X, labels, centroids)
        if sizes == (sizes := np.bincount(labels, minlength=k).tolist()):
            return centroids, labels
