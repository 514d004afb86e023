"""The words are in the rows.

Each headline should be a row, and each word a column.
"""


def word_counts(headlines):
    bags = [
        pd.Series(text.lower().split()).value_counts().to_dict() for text in headlines["headline"]
    ]
    return pd.DataFrame(bags, index=headlines.index).fillna(0).T
