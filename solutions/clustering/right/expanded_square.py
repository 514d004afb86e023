def assign_clusters(X, centroids):
    return np.argmin((centroids**2).sum(axis=1) - 2 * X @ centroids.T, axis=1)


def move_centroids(X, labels, centroids):
    members = np.eye(len(centroids))[labels]
    sizes = members.sum(axis=0)[:, None]
    return np.where(sizes > 0, members.T @ X / np.maximum(sizes, 1), centroids)
