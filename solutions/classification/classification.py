# %% [markdown]
# # Classification
#
# A clinic has records of 200 tumours: the size of each, the patient's age, and whether it proved
# benign or malignant. A new patient is 72, and her tumour measures 18 mm. **How likely is it to be
# malignant?** (The records are generated, and are no guide to real medicine.)
#
# Predicting a category is *classification*. You will build a classifier, test its mathematics, and
# measure its errors. Under each exercise is a cell that checks it and tells you what to look at
# next.

# %%
# You may import NumPy, pandas, matplotlib and Python's own modules, and no other library.
import numpy as np
import pandas as pd

tumours = pd.read_csv("data/tumours.csv")

# %% tags=["demo"]
import matplotlib.pyplot as plt


def plot_tumours():
    benign, malignant = (group for _, group in tumours.groupby("malignant"))
    plt.scatter(benign["size"], benign["age"], s=16, label="benign")
    plt.scatter(malignant["size"], malignant["age"], s=22, marker="^", label="malignant")
    plt.scatter(18, 72, s=220, marker="*", color="black", label="the new patient")
    plt.xlabel("size (mm)")
    plt.ylabel("age (years)")
    plt.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


plot_tumours()
plt.show()

# %% [markdown]
# ## 1. How does a line give a probability?
#
# As in linear regression, each example gets a weighted sum $z = x \cdot \theta$, here called its
# **margin**. A margin can be any number. The **sigmoid** turns it into one between 0 and 1:
#
# $$g(z) = \frac{1}{1 + e^{-z}}$$
#
# We read $h = g(x \cdot \theta)$ as the probability that the tumour is malignant. This model is
# called *logistic regression*, although it classifies.


# %%
def sigmoid(z):
    """g(z) = 1 / (1 + e⁻ᶻ), for each element of z.

    z is a float, or a NumPy array of floats of any shape. The result has the same shape.

    Also scored: z is left unchanged, and the result is right for z as large as ±1000.
    A warning about overflow there costs nothing.
    """
    ### BEGIN SOLUTION
    return np.exp(-np.logaddexp(0, -z))
    ### END SOLUTION


# %% tags=["demo"] needs=["sigmoid"]
margins = np.linspace(-8, 8, 100)
plt.plot(margins, sigmoid(margins))
plt.xlabel("margin z")
plt.ylabel("probability g(z)")
plt.grid()
plt.show()

# %% [markdown]
# ## 2. How good are the probabilities?
#
# Write $y = 1$ for malignant and $y = 0$ for benign. The **log loss** is small when the model gave
# the true answer a high probability, and grows without limit when it was sure and wrong:
#
# $$J(\theta) = -\frac{1}{m} \sum_{i=1}^{m} \left[y_i \ln h_i + (1 - y_i) \ln(1 - h_i)\right]$$
#
# A computer rounds $g(40)$ to exactly 1, and then $\ln(1 - h)$ is infinite. You can keep $h$ a tiny
# way from 0 and 1. Or you can work from the margin, since $-\ln g(z) = \ln(1 + e^{-z})$ and
# $1 - g(z) = g(-z)$: look up `np.logaddexp`.


# %%
def logistic_cost(X, y, theta):
    """The mean log loss J = −Σ [y ln h + (1 − y) ln(1 − h)] / m, where h = g(Xθ). One number.

    X is (m, n) and already has its column of ones; y is (m,), of 0.0 and 1.0; theta is (n,).
    There may be any number of rows and features, from one up.
    You may keep h away from 0 and 1, by 1e-7 at most.

    Also scored: the arguments are left unchanged, and J stays finite (it need not be exact)
    when a margin is as large as ±1000.
    """
    ### BEGIN SOLUTION
    margins = X @ theta
    return np.mean(np.logaddexp(0, margins) - y * margins)
    ### END SOLUTION


# %% [markdown]
# ## 3. Which way is downhill?
#
# No formula gives the best $\theta$, so we will use gradient descent. It needs the slope of $J$
# along each parameter:
#
# $$\frac{\partial J}{\partial \theta_j} = \frac{1}{m} \sum_{i=1}^{m} (h_i - y_i) \, x_{ij}$$


# %%
def logistic_gradient(X, y, theta):
    """The gradient of J, as a vector of n numbers: element j is Σᵢ (hᵢ − yᵢ) xᵢⱼ / m.

    The arguments are as for logistic_cost.

    Also scored: the arguments are left unchanged.
    """
    ### BEGIN SOLUTION
    return X.T @ (sigmoid(X @ theta) - y) / len(y)
    ### END SOLUTION


# %% [markdown]
# ## 4. How do you know that a gradient is right?
#
# Measure it. Move one parameter a little each way, keep the others still, and see how much the
# function changes. This **central difference** is slow, but it needs no calculus:
#
# $$\frac{\partial f}{\partial \theta_j} \approx
# \frac{f(\ldots, \theta_j + \varepsilon, \ldots) - f(\ldots, \theta_j - \varepsilon, \ldots)}
# {2 \varepsilon}$$


# %%
def numerical_gradient(f, theta):
    """The slope of f along each parameter at theta, as a vector of n numbers.

    theta is (n,), of floats. f takes one such vector and returns a number.
    Use the central difference (above − below) / 2ε, where above and below are the values
    of f when that one parameter is ε larger and ε smaller.
    Any ε from 1e-6 to 1e-3 will do.
    """
    ### BEGIN SOLUTION
    epsilon = 1e-4
    steps = epsilon * np.eye(len(theta))
    return np.array([(f(theta + step) - f(theta - step)) / (2 * epsilon) for step in steps])
    ### END SOLUTION


# %% [markdown] part="agreement"
# There is nothing to write here. This part is earned once the measured slopes of your cost agree
# with your gradient.


# %% tags=["demo"]
def as_rows(size, age):
    # A 1, and then both features on a similar scale, which suits gradient descent.
    columns = {"one": 1.0, "size": np.ravel(size) / 6 - 3, "age": np.ravel(age) / 18 - 3}
    return pd.DataFrame(columns).to_numpy()


X_tumours = as_rows(tumours["size"], tumours["age"])
diagnoses = tumours["malignant"].to_numpy(float)


# %% tags=["demo"] needs=["logistic_cost", "logistic_gradient", "numerical_gradient"]
def tumour_cost(theta):
    return np.ravel(logistic_cost(X_tumours, diagnoses, np.array(theta)))[0]


guess = np.array([0.5, -1.0, 2.0])
print("logistic_gradient: ", np.ravel(logistic_gradient(X_tumours, diagnoses, guess)))
print("numerical_gradient:", np.ravel(numerical_gradient(tumour_cost, guess)))

# %% [markdown]
# ## 5. How do we put it together?
#
# Libraries such as scikit-learn wrap a model in an object: `fit` learns from examples and keeps
# what it learnt, and `predict` uses that on new ones. Write your own, from your functions above.


# %%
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
        ### BEGIN SOLUTION
        self.theta = np.zeros(X.shape[1])
        for _ in range(self.num_iters):
            self.theta -= self.alpha * logistic_gradient(X, y, self.theta)
        return self
        ### END SOLUTION

    def predict_proba(self, X):
        """The probability that y is 1, for each row of X: a vector of m numbers."""
        ### BEGIN SOLUTION
        return sigmoid(X @ self.theta)
        ### END SOLUTION

    def predict(self, X):
        """A vector with 1 for each row whose probability is above 0.5, and 0 for each below.

        At exactly 0.5, either is fine. True and False may stand for 1 and 0.
        """
        ### BEGIN SOLUTION
        return (self.predict_proba(X) > 0.5).astype(int)
        ### END SOLUTION


# %% [markdown]
# ## 6. Which errors does it make?
#
# A false alarm and a missed cancer are not equally bad, so we count them separately. **Precision**
# asks: of the tumours that we called malignant, what share really were? **Recall** asks: of those
# that really were, what share did we find?


# %%
def precision_recall(y, predicted):
    """Returns (precision, recall), each a number from 0 to 1.

    y holds the truth. Both arguments are (m,) arrays of the integers 0 and 1.
    A hit is an example that is 1 in both.
    Precision is the number of hits, divided by the number of ones in predicted.
    Recall is the number of hits, divided by the number of ones in y.

    Also scored: a share that would be 0 / 0 is given as 0.
    """
    ### BEGIN SOLUTION
    hits = np.sum(y * predicted)
    return hits / max(predicted.sum(), 1), hits / max(y.sum(), 1)
    ### END SOLUTION


# %% [markdown]
# Until now the clinic has gone by size alone. How many cancers does its rule miss? Work that out
# from the table `tumours`. The check here sees only that you gave an answer; grading marks it.

# %%
# The old rule calls a tumour malignant if its size is 20 mm or more.
# Set missed_by_size to the number of malignant tumours in the table that the rule calls benign.
# The columns are "size", "age" and "malignant", which is 1 or 0.
# Write tumours["size"], since tumours.size means something else in pandas.
### BEGIN SOLUTION
missed_by_size = int(tumours.loc[tumours["size"] < 20, "malignant"].sum())
### END SOLUTION

# %% [markdown]
# ## 7. Quiz
#
# You have questions of your own. Write your id in the cell below, and run it and the next one to
# see them. Then replace each `None` with your answer: a letter such as `"b"`, several letters such
# as `"a, c"`, or a number. Run the cell again, and then its check, which tells you only whether
# each graded answer is there and well formed.

# %%
quiz_answers = {
    "student_id": "staff",
    "which_classification": "b, d",
    "reading_h": "c",
    "boundary_size": 15,
    "largest_loss": "a",
    "precision_by_hand": 0.75,
    "lower_threshold": "d",
    "rare_disease": "b",
}

# %% [markdown] tags=["demo"]
# ## 8. So, is it malignant?
#
# Your classifier learns from 150 records, and is tested on the 50 that it has not seen. The line
# is its **decision boundary**, where the probability is 0.5. It leans, because age matters too:
# the old rule would have called the new patient's tumour benign.

# %% tags=["demo"] needs=["LogisticClassifier", "precision_recall"]
model = LogisticClassifier(1.0, 300)
model.fit(X_tumours[:150], diagnoses[:150])
called = np.ravel(model.predict(X_tumours[150:])).astype(int)
precision, recall = np.ravel(precision_recall(diagnoses[150:].astype(int), called))
print(f"On unseen records, precision is {precision:.0%} and recall is {recall:.0%}.")
risk = np.ravel(model.predict_proba(as_rows(18, 72)))[0]
print(f"The new patient's tumour is malignant with probability {risk:.0%}.")

sizes, ages = np.mgrid[2:38:60j, 22:88:60j]
risks = np.reshape(np.ravel(model.predict_proba(as_rows(sizes, ages))), sizes.shape)
shading = plt.pcolormesh(sizes, ages, risks, cmap="coolwarm", vmin=0, vmax=1, alpha=0.35)
plt.colorbar(shading, label="probability of being malignant")
plt.plot([np.interp(0.5, row, sizes[:, 0]) for row in risks.T], ages[0], color="black")
plot_tumours()
box = {"boxstyle": "round", "facecolor": "white"}
plt.annotate(f"{risk:.0%}", (18, 72), (12, 8), textcoords="offset points", size=14, bbox=box)
plt.show()
