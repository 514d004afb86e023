"""The rows are numbered afresh.

Give the result the index of headlines.
"""


def word_counts(headlines):
    bags = [
        pd.Series(text.lower().split()).value_counts().to_dict() for text in headlines["headline"]
    ]
    return pd.DataFrame(bags).fillna(0)
