"""The new example is not scaled.

theta was fitted to scaled features. Scale x with mu and span before you use it.
"""


def predict(x, theta, mu, span):
    return theta[0] + theta[1:] @ x
