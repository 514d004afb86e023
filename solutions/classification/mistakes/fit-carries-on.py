"""A second fit carries on from the first.

Set theta to zeros at the start of every fit.
"""


class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters
        self.theta = None

    def fit(self, X, y):
        self.theta = np.zeros(X.shape[1]) if self.theta is None else self.theta
        for _ in range(self.num_iters):
            self.theta -= self.alpha * logistic_gradient(X, y, self.theta)
        return self

    def predict_proba(self, X):
        return sigmoid(X @ self.theta)

    def predict(self, X):
        return (sigmoid(X @ self.theta) > 0.5).astype(int)
