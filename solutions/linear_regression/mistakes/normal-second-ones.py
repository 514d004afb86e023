"""A second column of ones is added.

X already has its column of ones, so theta comes out one entry too long.
"""


def normal_eqn(X, y):
    X = np.column_stack([np.ones(len(X)), X])
    return np.linalg.pinv(X) @ y
