"""A cost of inf or nan is not always seen as diverging.

inf − inf is nan, and every comparison with nan is false. Test for such a cost first: np.isfinite
does that.
"""


def judge_history(cost_history, tolerance):
    fall = cost_history[-2] - cost_history[-1]
    if abs(fall) < tolerance:
        return "converged"
    return "diverging" if fall < 0 else "slow"


# %%
def judge_history(cost_history, tolerance):
    fall = cost_history[-2] - cost_history[-1]
    if fall <= -tolerance:
        return "diverging"
    return "slow" if fall >= tolerance else "converged"


# %%
def judge_history(cost_history, tolerance):
    before, last = cost_history[-2:]
    if last == np.inf or last == np.nan or last - before >= tolerance:
        return "diverging"
    return "converged" if abs(last - before) < tolerance else "slow"
