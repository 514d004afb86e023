def k_means(X, k, rng):
    centroids, labels = rng.permutation(X)[:k], np.full(len(X), -1)
    while True:
        nearest = np.array([((X - c) ** 2).sum(axis=1) for c in centroids]).argmin(axis=0)
        if (nearest == labels).all():
            return pd.DataFrame(centroids), labels.reshape(-1, 1)
        labels = nearest
        for j in set(labels):
            centroids[j] = np.average(X[labels == j], axis=0)
