from dataclasses import dataclass


@dataclass
class LogisticClassifier:
    alpha: float
    num_iters: int

    def fit(self, X, y):
        self.coef_ = np.zeros(X.shape[1])
        for step in range(self.num_iters):
            self.coef_ -= self.alpha * (self.predict_proba(X) - y) @ X / len(X)
            print(step, logistic_cost(X, y, self.coef_))
        return self

    def predict_proba(self, X):
        return pd.Series(1 / (1 + np.exp(-X @ self.coef_)))

    def predict(self, X):
        return self.predict_proba(X).round()
