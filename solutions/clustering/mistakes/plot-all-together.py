"""One panel holds all the rows.

Make a panel for each cluster, and draw only that cluster's rows in it.
"""


def plot_clusters(X, labels, centroids):
    plt.scatter(*X.T, c=labels)
    plt.scatter(*centroids.T)
    plt.title("clusters")
