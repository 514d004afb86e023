"""A rise earlier in the run is called diverging.
Only the last step decides. Compare the last cost with the one just before it.
"""


def judge_history(cost_history, tolerance):
    changes = np.diff(cost_history)
    if not np.isfinite(cost_history[-1]) or changes.max() >= tolerance:
        return "diverging"
    return "converged" if abs(changes[-1]) < tolerance else "slow"
