"""A rising cost is called converged.

A rise is a negative fall, so it is always less than the tolerance. Look at the size of the change
as well as its sign.
"""


def judge_history(cost_history, tolerance):
    if not np.isfinite(cost_history[-1]):
        return "diverging"
    fall = cost_history[-2] - cost_history[-1]
    if fall < tolerance:
        return "converged"
    return "slow" if fall > 0 else "diverging"


# %%
def judge_history(cost_history, tolerance):
    fall = cost_history[-2] - cost_history[-1]
    if fall < tolerance:
        return "converged"
    return "slow" if fall > 0 else "diverging"
