"""Classification

Fill in each function, and then any quiz answers. To check your work, run

    python check.pyz

The notebook of the same name has the same exercises, with explanations and plots.
"""

# You may import NumPy, pandas, matplotlib and Python's own modules, and no other library.
import numpy as np
import pandas as pd

tumours = pd.read_csv("data/tumours.csv")


def sigmoid(z):
    """g(z) = 1 / (1 + e⁻ᶻ), for each element of z.

    z is a float, or a NumPy array of floats of any shape. The result has the same shape.

    Also scored: z is left unchanged, and the result is right for z as large as ±1000.
    A warning about overflow there costs nothing.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def logistic_cost(X, y, theta):
    """The mean log loss J = −Σ [y ln h + (1 − y) ln(1 − h)] / m, where h = g(Xθ). One number.

    X is (m, n) and already has its column of ones; y is (m,), of 0.0 and 1.0; theta is (n,).
    There may be any number of rows and features, from one up.
    You may keep h away from 0 and 1, by 1e-7 at most.

    Also scored: the arguments are left unchanged, and J stays finite (it need not be exact)
    when a margin is as large as ±1000.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def logistic_gradient(X, y, theta):
    """The gradient of J, as a vector of n numbers: element j is Σᵢ (hᵢ − yᵢ) xᵢⱼ / m.

    The arguments are as for logistic_cost.

    Also scored: the arguments are left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def numerical_gradient(f, theta):
    """The slope of f along each parameter at theta, as a vector of n numbers.

    theta is (n,), of floats. f takes one such vector and returns a number.
    Use the central difference (above − below) / 2ε, where above and below are the values
    of f when that one parameter is ε larger and ε smaller.
    Any ε from 1e-6 to 1e-3 will do.
    """
    # YOUR CODE HERE
    raise NotImplementedError


class LogisticClassifier:
    """Logistic regression by batch gradient descent. Do not use scikit-learn.

    Every X is (m, n) and already has its column of ones; y is (m,), of 0.0 and 1.0.
    """

    def __init__(self, alpha, num_iters):
        self.alpha = alpha
        self.num_iters = num_iters

    def fit(self, X, y):
        """Learn theta, and keep it in this object.

        Each call starts from zeros, and takes exactly num_iters steps.
        Each step subtracts alpha times the gradient of J from theta.

        Also scored: it returns self.
        """
        # YOUR CODE HERE
        raise NotImplementedError

    def predict_proba(self, X):
        """The probability that y is 1, for each row of X: a vector of m numbers."""
        # YOUR CODE HERE
        raise NotImplementedError

    def predict(self, X):
        """A vector with 1 for each row whose probability is above 0.5, and 0 for each below.

        At exactly 0.5, either is fine. True and False may stand for 1 and 0.
        """
        # YOUR CODE HERE
        raise NotImplementedError


def precision_recall(y, predicted):
    """Returns (precision, recall), each a number from 0 to 1.

    y holds the truth. Both arguments are (m,) arrays of the integers 0 and 1.
    A hit is an example that is 1 in both.
    Precision is the number of hits, divided by the number of ones in predicted.
    Recall is the number of hits, divided by the number of ones in y.

    Also scored: a share that would be 0 / 0 is given as 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError


# The old rule calls a tumour malignant if its size is 20 mm or more.
# Set missed_by_size to the number of malignant tumours in the table that the rule calls benign.
# The columns are "size", "age" and "malignant", which is 1 or 0.
# Write tumours["size"], since tumours.size means something else in pandas.
# YOUR CODE HERE
missed_by_size = None


quiz_answers = {
    # Practice, not graded. A tumour's margin is 0. What probability does the model give it?
    # (A number.)
    "practice_margin": None,
    # Which of these are classification problems? (Select all that apply.)
    #   a) Predicting a tumour's size next year
    #   b) Predicting whether a loan will be repaid
    #   c) Grouping patients, with no groups given
    #   d) Predicting which of three diseases a patient has
    "which_classification": None,
    # The model gives h = 0.7 for a tumour. What does it claim?
    #   a) 70% of the tumour is malignant
    #   b) The model is right on 70% of all tumours
    #   c) About 70% of tumours like this one are malignant
    #   d) The tumour is larger than 70% of the others
    "reading_h": None,
    # A model's margin is −6 + 0.4 × size. At what size is the probability 0.5? (A number.)
    "boundary_size": None,
    # Which example has the largest log loss?
    #   a) y = 0, h = 0.99
    #   b) y = 1, h = 0.99
    #   c) y = 1, h = 0.1
    #   d) y = 0, h = 0.5
    "largest_loss": None,
    # Of 100 tumours, 30 are malignant. A model calls 24 malignant, and is right about 18 of
    # those. What is its precision, from 0 to 1? (A number.)
    "precision_by_hand": None,
    # You now call a tumour malignant above a probability of 0.2, in place of 0.5. What is
    # certain?
    #   a) Precision rises
    #   b) Recall falls
    #   c) The log loss falls
    #   d) Recall does not fall
    "lower_threshold": None,
    # One tumour in 100 is malignant. A model calls every tumour benign. Which is true?
    #   a) It is right 99% of the time, and its recall is 0.99
    #   b) It is right 99% of the time, and its recall is 0
    #   c) It is right 1% of the time, and its recall is 0
    #   d) It is right 1% of the time, and its recall is 1
    "rare_disease": None,
}
