"""The rows are joined by a line.

They have no order. Draw a marker at each.
"""


def plot_clusters(X, labels, centroids):
    for j, panel in enumerate(plt.subplots(1, len(centroids))[1]):
        panel.plot(*X[labels == j].T)
        panel.scatter(*centroids[j])
        panel.set_title(f"cluster {j}")
