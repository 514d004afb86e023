"""The shares are percentages.

Give each as a number from 0 to 1.
"""


def precision_recall(y, predicted):
    hits = 100 * np.sum(y * predicted)
    return hits / max(predicted.sum(), 1), hits / max(y.sum(), 1)
