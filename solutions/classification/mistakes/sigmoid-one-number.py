"""The sigmoid takes only one number.

math.exp does not work on an array. np.exp works on each element.
"""

import math


def sigmoid(z):
    return 1 / (1 + math.exp(-z))
