"""An absent word has no count.

pandas leaves NaN where a value is missing. Fill those places with 0.
"""


def word_counts(headlines):
    bags = [
        pd.Series(text.lower().split()).value_counts().to_dict() for text in headlines["headline"]
    ]
    return pd.DataFrame(bags, index=headlines.index)
