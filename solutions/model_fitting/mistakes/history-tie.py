"""A change of exactly the tolerance is called converged.
Only a change of less than the tolerance is. Look at where you have < and where <=.
"""


def judge_history(cost_history, tolerance):
    fall = cost_history[-2] - cost_history[-1]
    if abs(fall) <= tolerance:
        return "converged"
    return "slow" if fall > 0 else "diverging"


# %%
def judge_history(cost_history, tolerance):
    rise = cost_history[-1] - cost_history[-2]
    if not np.isfinite(rise) or rise > tolerance:
        return "diverging"
    return "slow" if rise <= -tolerance else "converged"
