"""A panel does not mark just its own centroid.

Mark the row of centroids that belongs to the panel's cluster, and no other.
"""


def plot_clusters(X, labels, centroids):
    for j, panel in enumerate(plt.subplots(1, len(centroids))[1]):
        panel.scatter(*X[labels == j].T)
        panel.set_title(f"cluster {j}")


# %%
def plot_clusters(X, labels, centroids):
    for j, panel in enumerate(plt.subplots(1, len(centroids))[1]):
        panel.scatter(*X[labels == j].T)
        panel.scatter(*centroids.T)
        panel.set_title(f"cluster {j}")
