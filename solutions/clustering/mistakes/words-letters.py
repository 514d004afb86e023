"""Letters are counted in place of words.

A loop over a string gives its letters. Split it into words first.
"""


def word_counts(headlines):
    bags = [
        pd.Series(list(text.lower())).value_counts().to_dict() for text in headlines["headline"]
    ]
    return pd.DataFrame(bags, index=headlines.index).fillna(0)
