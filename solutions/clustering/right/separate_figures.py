def plot_clusters(X, labels, centroids):
    for j, (x, y) in enumerate(centroids):
        plt.figure()
        plt.plot(X[labels == j, 0], X[labels == j, 1], "o")
        plt.plot(x, y, "k*")
        plt.title(f"第 {j} 簇")
        plt.show()
