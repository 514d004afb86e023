"""This is the other end of the list.

Look for the most, not the least.
"""

top_region = totals(sales).sales.idxmin()
