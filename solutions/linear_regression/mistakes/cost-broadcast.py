"""Every prediction is compared with every target.

A column minus a flat vector is broadcast to an m by m table. Print the shape of your errors: it
should be (m,).
"""


def compute_cost(X, y, theta):
    errors = X @ theta.reshape(-1, 1) - y
    return np.sum(errors**2) / (2 * len(y))
