"""Capital letters make a different word.

Put each headline in lower case before you count.
"""


def word_counts(headlines):
    bags = [pd.Series(text.split()).value_counts().to_dict() for text in headlines["headline"]]
    return pd.DataFrame(bags, index=headlines.index).fillna(0)
