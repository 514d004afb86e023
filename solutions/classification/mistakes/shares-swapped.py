"""Precision and recall are swapped.

Precision comes first, and is a share of the predicted ones.
"""


def precision_recall(y, predicted):
    hits = np.sum(y * predicted)
    return hits / max(y.sum(), 1), hits / max(predicted.sum(), 1)
