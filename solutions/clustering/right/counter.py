from collections import Counter


def word_counts(headlines):
    bags = [Counter(text.lower().split(" ")) for text in headlines.headline]
    words = sorted(set().union(*bags), reverse=True)
    return pd.DataFrame([[bag[w] for w in words] for bag in bags], headlines.index, words)


def random_start(X, k, rng):
    picked = []
    while len(picked) < k:
        place = rng.integers(len(X))
        if place not in picked:
            picked.append(place)
    return [list(X[place]) for place in picked]
