"""This counts all the small tumours.

Only the malignant ones among them are missed.
"""

missed_by_size = int((tumours["size"] < 20).sum())
