def random_start(X, k, rng):
    return X[np.sort(np.argsort(rng.random(len(X)))[:k])]


def k_means(X, k, rng):
    def settle(centroids):
        labels = assign_clusters(X, centroids)
        moved = move_centroids(X, labels, centroids)
        return (moved, labels) if (moved == centroids).all() else settle(moved)

    return settle(random_start(X, k, rng))
