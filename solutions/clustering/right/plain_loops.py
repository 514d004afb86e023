import math


def assign_clusters(X, centroids):
    return [min(range(len(centroids)), key=lambda j: math.dist(x, centroids[j])) for x in X]


def move_centroids(X, labels, centroids):
    moved = []
    for j, old in enumerate(centroids):
        members = [x for x, label in zip(X, labels) if label == j]
        moved.append([sum(column) / len(members) for column in zip(*members)] or list(old))
    return moved


def k_means(X, k, rng):
    centroids, before = random_start(X, k, rng), None
    while (labels := assign_clusters(X, centroids)) != before:
        centroids, before = move_centroids(X, labels, centroids), labels
    return centroids, labels
