"""Every step of fit is the same as the first.

The probabilities and the gradient change with theta. Work them out again inside the loop.
"""


class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters

    def fit(self, X, y):
        self.theta = np.zeros(X.shape[1])
        gradient = logistic_gradient(X, y, self.theta)
        for _ in range(self.num_iters):
            self.theta -= self.alpha * gradient
        return self

    def predict_proba(self, X):
        return sigmoid(X @ self.theta)

    def predict(self, X):
        return (sigmoid(X @ self.theta) > 0.5).astype(int)
