"""The loss stops growing too early.

A sure, wrong answer should cost a lot. If you keep h away from 0 and 1, do so by 1e-7 at most.
"""


def logistic_cost(X, y, theta):
    h = np.clip(1 / (1 + np.exp(-X @ theta)), 1e-4, 1 - 1e-4)
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
