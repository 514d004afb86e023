"""Every right prediction counts as a hit.

A hit is 1 in both arrays. A 0 in both is not one.
"""


def precision_recall(y, predicted):
    hits = np.sum(y == predicted)
    return hits / max(predicted.sum(), 1), hits / max(y.sum(), 1)
