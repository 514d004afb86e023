"""Each slope includes the ones before it.

Start the sum from 0 again for each parameter.
"""


def logistic_gradient(X, y, theta):
    return np.cumsum(X.T @ (sigmoid(X @ theta) - y)) / len(y)
