"""predict gives probabilities.

Turn each into 1 or 0.
"""


class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters

    def fit(self, X, y):
        self.theta = np.zeros(X.shape[1])
        for _ in range(self.num_iters):
            self.theta -= self.alpha * logistic_gradient(X, y, self.theta)
        return self

    def predict_proba(self, X):
        return sigmoid(X @ self.theta)

    def predict(self, X):
        return self.predict_proba(X)
