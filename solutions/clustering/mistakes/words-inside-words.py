"""A word is also counted inside longer words.

Split the headline first, and count whole words.
"""


def word_counts(headlines):
    texts = headlines["headline"].str.lower()
    return pd.DataFrame(
        {word: texts.str.count(word) for word in sorted(set(" ".join(texts).split()))}
    )
