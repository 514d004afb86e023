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


quiz_answers = {  # quiz 5175d8
    # Each student has their own questions. First write your id here, between quotes.
    # Use the id under which you hand in your work, and keep it once you have answered.
    # In the notebook, run this cell and the next one to see your questions.
    # In the script, save and run: python check.pyz --quiz
    "student_id": None,
    # Practice, not graded. A tumour's margin is 0. What probability does the model give it?
    # (A number.)
    "practice_margin": None,
    "which_classification": None,
    "reading_h": None,
    "boundary_size": None,
    "largest_loss": None,
    "precision_by_hand": None,
    "lower_threshold": None,
    "rare_disease": None,
}
