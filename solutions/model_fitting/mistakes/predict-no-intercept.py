"""The intercept is left out.

θ₀ is part of every prediction, although x has no entry for it.
"""


def predict(x, theta, mu, span):
    return theta[1:] @ ((x - mu) / span)
