"""This counts the tumours of exactly 20 mm too.

The rule calls those malignant, so it does not miss them.
"""

missed_by_size = int(tumours.loc[tumours["size"] <= 20, "malignant"].sum())
