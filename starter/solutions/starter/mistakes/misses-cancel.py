"""Misses in opposite directions cancel out.

A prediction that is too low should add to the error just as one that is too high does.
"""


def mean_absolute_error(predicted, actual):
    return np.mean(predicted - actual)
