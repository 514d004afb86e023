"""A panel has no title.

Give each panel its own, before any show().
"""


def plot_clusters(X, labels, centroids):
    for j, panel in enumerate(plt.subplots(1, len(centroids))[1]):
        panel.scatter(*X[labels == j].T)
        panel.scatter(*centroids[j])
