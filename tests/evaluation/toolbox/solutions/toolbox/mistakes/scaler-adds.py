"""The mean is added.

Centred data has a mean of 0.
"""


class Scaler:
    def fit(self, X):
        self.mean_, self.count = X.mean(), len(X)
        return self

    def transform(self, X):
        return X + self.mean_

    def __len__(self):
        return self.count
