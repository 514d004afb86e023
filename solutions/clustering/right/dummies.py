def word_counts(headlines):
    words = headlines["headline"].str.lower().str.split().explode()
    return pd.get_dummies(words).groupby(level=0, sort=False).sum().astype("Int64")


def random_start(X, k, rng):
    return pd.DataFrame(X).sample(k, random_state=rng).to_numpy()
