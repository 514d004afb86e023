def logistic_cost(X, y, theta):
    h = 1 / (1 + np.exp(-X.dot(theta)))
    return -(y @ np.log(h + 1e-7) + (1 - y) @ np.log(1 - h + 1e-7)) / len(y)


def numerical_gradient(f, theta, epsilon=1e-3):
    return [(f(theta + d) - f(theta - d)) / 2 / epsilon for d in np.eye(theta.size) * epsilon]
