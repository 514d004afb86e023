"""The columns are centred, but not scaled.

They have a mean of 0, and still their old spread. Where does sigma come in?
"""


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return X - mu, mu, sigma
