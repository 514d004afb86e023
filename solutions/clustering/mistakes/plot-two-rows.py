"""Two rows are drawn in place of the two columns.

For an array a, a[0] is its first row, and a[:, 0] is its first column.
"""


def plot_clusters(X, labels, centroids):
    for j, panel in enumerate(plt.subplots(1, len(centroids))[1]):
        panel.scatter(*X[labels == j][:2])
        panel.scatter(*centroids[j])
        panel.set_title(f"cluster {j}")
