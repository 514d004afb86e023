def random_start(X, k, rng):
    rows = X.copy()
    rng.shuffle(rows)
    return rows[-k:]


def k_means(X, k, rng, max_iters=100):
    centroids = random_start(X, k, rng)
    for _ in range(max_iters):
        old, centroids = centroids, move_centroids(X, assign_clusters(X, centroids), centroids)
        if np.allclose(old, centroids, atol=1e-4):
            break
    return [centroids, assign_clusters(X, centroids).astype(float)]
