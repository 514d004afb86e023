"""The rise is not divided by the run.

A slope is a ratio.
"""


def slope(f, x):
    return f(x + 0.5) * 2 - f(x - 0.5) * 2
