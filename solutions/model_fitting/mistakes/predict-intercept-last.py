"""The last parameter is used as the intercept.

The intercept is theta[0], so the 1 goes in front of the features.
"""


def predict(x, theta, mu, span):
    return theta @ np.append((x - mu) / span, 1)
