"""The smallest distance is kept from one row to the next.

Start the search afresh for each row.
"""


def assign_clusters(X, centroids):
    labels, best = np.zeros(len(X), int), np.inf
    for i, row in enumerate(X):
        for j, centroid in enumerate(centroids):
            if np.linalg.norm(row - centroid) < best:
                labels[i], best = j, np.linalg.norm(row - centroid)
    return labels
