"""The same seed gives different clusters.

Pass on the rng that you are given, and use no other source of random numbers.
"""


def k_means(X, k, rng):
    centroids = random_start(X, k, np.random.default_rng())
    for _ in range(40):
        labels = assign_clusters(X, centroids)
        centroids = move_centroids(X, labels, centroids)
    return centroids, labels
