"""A repeated word is counted once.

The table should say how often a word occurs, not only whether it does.
"""


def word_counts(headlines):
    bags = [
        pd.Series(sorted(set(text.lower().split()))).value_counts().to_dict()
        for text in headlines["headline"]
    ]
    return pd.DataFrame(bags, index=headlines.index).fillna(0)
