# %% [markdown]
# # One exercise of each kind
#
# ### BEGIN SOLUTION
# The answer to a written question.
# ### END SOLUTION

# %%
import numpy as np
import pandas as pd

sales = pd.read_csv("data/sales.csv")


# %%
def sigmoid(z):
    """The logistic function."""
    ### BEGIN SOLUTION
    staff_only = 1 + np.exp(-z)
    return 1 / staff_only
    ### END SOLUTION


def probability(x, weight):
    """The logistic function of the weighted sum."""
    ### BEGIN SOLUTION
    return sigmoid(weight * sum(x))
    ### END SOLUTION


def factorial(n):
    """n!. Also scored: a negative n raises a ValueError that says "negative"."""
    ### BEGIN SOLUTION
    if n < 0:
        raise ValueError("n is negative")
    return n * factorial(n - 1) if n else 1
    ### END SOLUTION


def top_k(items, k):
    """The k largest of the items, which all differ."""
    ### BEGIN SOLUTION
    best = []
    for _ in range(k):
        best.append(max(item for item in items if item not in best))
    return best
    ### END SOLUTION


def collect(item, into=None):
    """The list with the item added, or else a new one."""
    ### BEGIN SOLUTION
    return [*(into or []), item]
    ### END SOLUTION


def squares(n):
    """Yields the first n squares."""
    ### BEGIN SOLUTION
    return (i * i for i in range(n))
    ### END SOLUTION


def slope(f, x):
    """The slope of f at x."""
    ### BEGIN SOLUTION
    return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5
    ### END SOLUTION


def totals(table):
    """The sum of sales, by region."""
    ### BEGIN SOLUTION
    return table.groupby("region").sum()
    ### END SOLUTION


def halves(items, rng):
    """Two random halves."""
    ### BEGIN SOLUTION
    mixed = rng.permutation(items)
    return mixed[::2], mixed[1::2]
    ### END SOLUTION


def reverse(items):
    """Turns the list round, in place."""
    ### BEGIN SOLUTION
    items.reverse()
    ### END SOLUTION


def root(x):
    """The square root of a negative number."""
    ### BEGIN SOLUTION
    return 1j * (-x) ** 0.5
    ### END SOLUTION


def repeat(word, times):
    """The word, that many times."""
    ### BEGIN SOLUTION
    return word * times
    ### END SOLUTION


def bounds(items):
    """A tuple of the smallest and the largest."""
    ### BEGIN SOLUTION
    return min(items), max(items)
    ### END SOLUTION


def ranked(table):
    """The rows, from the most sales to the least."""
    ### BEGIN SOLUTION
    return table.sort_values("sales", ascending=False)
    ### END SOLUTION


# %%
class Scaler:
    """Takes the mean off."""

    def fit(self, X):
        ### BEGIN SOLUTION
        self.mean_, self.count = X.mean(), len(X)
        return self
        ### END SOLUTION

    def transform(self, X):
        ### BEGIN SOLUTION
        return X - self.mean_
        ### END SOLUTION

    def __len__(self):
        return self.count


# %%
### BEGIN SOLUTION
top_region = totals(sales).sales.idxmax()
### END SOLUTION

# %% tags=["demo"]
### BEGIN SOLUTION
print("a worked demo")
### END SOLUTION
