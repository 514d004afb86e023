"""Only the 1 is in the denominator.

Division comes before addition. Put brackets round the whole denominator.
"""


def sigmoid(z):
    return 1 / 1 + np.exp(-z)
