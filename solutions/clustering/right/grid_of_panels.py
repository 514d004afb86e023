def plot_clusters(X, labels, centroids):
    figure, grid = plt.subplots(len(centroids) // 2 + 1, 2)
    for j, panel in zip(range(len(centroids)), grid.flat):
        pd.DataFrame(X[labels == j], columns=["a", "b"]).plot.scatter("a", "b", ax=panel)
        panel.scatter([centroids[j, 0]], [centroids[j, 1]], marker="+", label="centroid")
        panel.set_title(str(j), loc="left")
        panel.legend()
    return figure
