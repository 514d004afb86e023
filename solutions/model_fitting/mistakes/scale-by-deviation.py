"""It divides by the standard deviation.

Here the divisor is the range: each column's largest value less its smallest.
"""


def scale_by_range(X):
    mu, span = X.mean(axis=0), X.std(axis=0)
    return (X - mu) / span, mu, span


# %%
def scale_by_range(X):
    mu, span = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / span, mu, span
