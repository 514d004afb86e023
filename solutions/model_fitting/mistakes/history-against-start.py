"""A run that fell at first and is now rising is not called diverging.

The cost can be rising while it is still below where it began. Compare the last cost with the one
just before it.
"""


def judge_history(cost_history, tolerance):
    if not np.isfinite(cost_history[-1]):
        return "diverging"
    fall = cost_history[-2] - cost_history[-1]
    if cost_history[-1] > cost_history[0]:
        return "diverging"
    return "converged" if abs(fall) < tolerance else "slow"


# %%
def judge_history(cost_history, tolerance):
    if not np.isfinite(cost_history[-1]):
        return "diverging"
    fall = cost_history[-2] - cost_history[-1]
    if cost_history[-1] > cost_history[0]:
        return "diverging"
    return "converged" if fall < tolerance else "slow"
