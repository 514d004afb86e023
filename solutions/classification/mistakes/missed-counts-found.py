"""This counts the cancers that the rule finds.

It misses a malignant tumour that is smaller than 20 mm.
"""

missed_by_size = int(tumours.loc[tumours["size"] >= 20, "malignant"].sum())
