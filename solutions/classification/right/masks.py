def sigmoid(z):
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + small), small / (1 + small))


def precision_recall(y, predicted):
    hits = np.count_nonzero(y & predicted)
    return np.array([hits / (ones.sum() + 1e-12) for ones in (predicted, y)])


missed_by_size = 0.0
for _, record in tumours.iterrows():
    if record["size"] < 20:
        missed_by_size += record["malignant"]
