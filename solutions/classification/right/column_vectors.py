def logistic_cost(X, y, theta):
    z = X @ theta.reshape(-1, 1)
    return np.ones((1, len(y))) @ (np.logaddexp(0, z) - y.reshape(-1, 1) * z) / len(y)


def logistic_gradient(X, y, theta):
    return X.T @ (sigmoid(X @ theta.reshape(-1, 1)) - y.reshape(-1, 1)) / len(y)


class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters

    def fit(self, X, y):
        self.theta = np.zeros((X.shape[1], 1))
        for _ in range(self.num_iters):
            self.theta = self.theta - self.alpha * logistic_gradient(X, y, self.theta)
        return self

    def predict_proba(self, X):
        return sigmoid(X @ self.theta)

    def predict(self, X):
        return X @ self.theta >= 0
