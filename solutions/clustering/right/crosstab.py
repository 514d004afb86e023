def word_counts(headlines):
    words = headlines["headline"].str.lower().str.split().explode()
    return pd.crosstab(words.index, words.values).reindex(headlines.index)


def move_centroids(X, labels, centroids):
    means = pd.DataFrame(X).groupby(labels).mean().reindex(range(len(centroids)))
    return means.fillna(pd.DataFrame(centroids)).to_numpy()
