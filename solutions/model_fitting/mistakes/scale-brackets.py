"""Only the mean is divided by the range.

Division comes before subtraction, so x − μ needs brackets.
"""


def scale_by_range(X):
    mu, span = X.mean(axis=0), X.max(axis=0) - X.min(axis=0)
    return X - mu / span, mu, span
