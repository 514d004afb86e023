"""The denominator subtracts.

It should always be above 1. Look at the sign between its two terms.
"""


def sigmoid(z):
    return 1 / (1 - np.exp(-z))
