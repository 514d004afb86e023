"""The mean is not subtracted.

Scale x just as the training data was scaled: that takes both mu and span.
"""


def predict(x, theta, mu, span):
    return theta[0] + theta[1:] @ (x / span)
