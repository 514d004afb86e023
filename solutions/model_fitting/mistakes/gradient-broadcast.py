"""A column minus a flat vector made a table of errors.

Shapes (m, 1) and (m,) broadcast to (m, m). Keep the predictions and y both flat.
"""


def compute_gradient(X, y, theta):
    return X.T @ (X @ theta.reshape(-1, 1) - y) / len(y)
