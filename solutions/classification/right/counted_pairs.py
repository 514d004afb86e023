import csv
from collections import Counter


def precision_recall(y, predicted):
    pairs = Counter(zip(y, predicted))
    hits = pairs[1, 1]
    if not hits:
        return 0, 0
    return [hits / (hits + pairs[0, 1]), hits / (hits + pairs[1, 0])]


with open("data/tumours.csv") as file:
    records = list(csv.DictReader(file))
missed_by_size = sum(float(r["size"]) < 20 and r["malignant"] == "1" for r in records)
