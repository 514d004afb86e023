"""The mean is added.

Centred data has a mean of 0.
"""


class Scaler:
    def fit(self, X):
        self.mean_ = X.mean()
        return self

    def transform(self, X):
        return X + self.mean_
