"""A very large margin breaks the sigmoid.

The exponential of 1000 is too large for a float, so math.exp raises an error. np.exp gives
infinity. 1 / infinity is 0, which is fine, but infinity / infinity is not a number.
"""


def sigmoid(z):
    return np.exp(z) / (1 + np.exp(z))
