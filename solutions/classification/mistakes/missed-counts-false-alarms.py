"""This counts the false alarms too.

Count only the malignant tumours that the rule gets wrong.
"""

missed_by_size = int(((tumours["size"] >= 20) != tumours["malignant"]).sum())
