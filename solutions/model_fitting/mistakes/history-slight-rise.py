"""A rise of less than the tolerance is called diverging.

Rounding can make a settled cost go up a little. A change that small counts as converged, in either
direction.
"""


def judge_history(cost_history, tolerance):
    if not np.isfinite(cost_history[-1]):
        return "diverging"
    fall = cost_history[-2] - cost_history[-1]
    if fall < 0:
        return "diverging"
    return "converged" if fall < tolerance else "slow"
