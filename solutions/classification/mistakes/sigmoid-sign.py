"""The sigmoid runs backwards.

A large margin should give a probability near 1. Look at the sign in the exponent.
"""


def sigmoid(z):
    return 1 / (1 + np.exp(z))
