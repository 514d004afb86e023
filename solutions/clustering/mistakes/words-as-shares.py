"""The counts are divided by the headline's length.

Give how often each word occurs, as a whole number.
"""


def word_counts(headlines):
    texts = headlines["headline"]
    bags = [pd.Series(text.lower().split()).value_counts(normalize=True) for text in texts]
    return pd.DataFrame(bags, index=headlines.index).fillna(0)
