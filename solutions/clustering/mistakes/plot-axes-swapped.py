"""The two columns are swapped.

The first column goes across, and the second goes up.
"""


def plot_clusters(X, labels, centroids):
    for j, panel in enumerate(plt.subplots(1, len(centroids))[1]):
        panel.scatter(*X[labels == j].T[::-1])
        panel.scatter(*centroids[j])
        panel.set_title(f"cluster {j}")
