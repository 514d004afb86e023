"""0 / 0 is not given as 0.

Before each division, see whether its denominator is 0.
"""


def precision_recall(y, predicted):
    hits = np.sum(y * predicted)
    return hits / predicted.sum(), hits / y.sum()
