"""The rows are sorted by their index.

Keep them in the order that headlines has. groupby and crosstab sort unless you prevent it.
"""


def word_counts(headlines):
    words = headlines["headline"].str.lower().str.split().explode()
    return pd.get_dummies(words).groupby(level=0).sum()
