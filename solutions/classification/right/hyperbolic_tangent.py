def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def logistic_cost(X, y, theta):
    return np.logaddexp(0, (1 - 2 * y) * (X @ theta)).mean()


def logistic_gradient(X, y, theta):
    signs = 2 * y - 1
    return -np.einsum("i,ij->j", signs * sigmoid(-signs * (X @ theta)), X) / len(y)
