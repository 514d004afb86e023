# %% [markdown]
# # Fitting a model
#
# A clinic has measured 50 children between the ages of two and eight. **How tall is a typical child
# of three and a half, and of seven?** An estate agent has 47 sales on file. **What should a house
# of 1,650 square feet with three bedrooms cost?** (Both data sets are generated.)
#
# You know the cost $J$ and gradient descent. This lesson is about the rest of the job: getting from
# a file to a prediction, choosing features, and seeing whether the descent worked. Each function is
# a few lines long. Under each is a cell that checks it and tells you what to look at next.
#
# The checks pass vectors and tables as NumPy arrays of floats, and a vector is flat.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

# %% [markdown]
# First, copy your `compute_cost` from the linear regression assignment into the next cell. It earns
# no points here, but the lesson calls it, and your functions may too.


# %%
def compute_cost(X, y, theta):
    """The cost J = Σ (Xθ − y)² / (2m), as one number.

    Copy yours from the linear regression assignment. It earns no points here.
    X is (m, n) and already has its column of ones; y is (m,); theta is (n,).
    """
    ### BEGIN SOLUTION
    errors = X @ theta - y
    return errors @ errors / (2 * len(y))
    ### END SOLUTION


# %% tags=["demo"]
try:
    your_J = compute_cost(np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([2.0, 3, 2]), np.ones(2))
    print(f"This cost should be about 0.667. Yours is {your_J}.")
except NotImplementedError:
    print("Copy your compute_cost into the cell above, and run both cells again.")

# %% [markdown]
# ## 1. How does a file become X and y?
#
# Look at a file before you load it. These two have no header line, and they separate their numbers
# in different ways.

# %% tags=["demo"]
for name in ("data/house_prices.txt", "data/child_height.dat"):
    with open(name) as file:
        print(name, *file.read().splitlines()[:3], sep="\n")

# %% [markdown]
# `pd.read_csv` reads both kinds, once you tell it about the separator (`sep`) and the missing
# header (`header`). The last column is the **target** $y$; the others are the **features**.


# %%
def load_data(path):
    """Read a file of examples, one to a line. Returns (X, y).

    path is a string. The file has no header line. Its numbers are separated either by
    commas, or by one or more spaces, and then a line may start with spaces too.
    The file's name does not tell you which.
    y is the last column, (m,). X is all the other columns, (m, n), with no column of ones.
    There are at least two rows and two columns.
    """
    ### BEGIN SOLUTION
    with open(path) as file:
        separator = "," if "," in file.read() else r"\s+"
    table = pd.read_csv(path, sep=separator, header=None).to_numpy(float)
    return table[:, :-1], table[:, -1]
    ### END SOLUTION


# %% [markdown]
# The **intercept** $\theta_0$ belongs to no feature. Give it one that is 1 for every example, and
# it needs no special treatment: all the predictions are $X\theta$.


# %%
def add_intercept(X):
    """X with a column of ones in front of it.

    X is (m, n), with m and n from one up. The result is (m, n + 1).
    """
    ### BEGIN SOLUTION
    return np.column_stack([np.ones(len(X)), X])
    ### END SOLUTION


# %% [markdown]
# A plot shows at a glance what no single number does. Your plots are graded by what they show, so
# colours, markers and style are up to you. You may call `plt.show()` at the end, or leave it out.


# %%
def plot_fit(x, y, theta, x_label, y_label):
    """Draw the examples and the line h(x) = θ₀ + θ₁x together, on one plot.

    x and y are (m,); theta is (2,), and need not be the best fit.
    Put a marker at each (x, y), with x on the horizontal axis, and keep them all in view.
    Draw the line at least from the smallest x to the largest.

    Also scored: the axes are labelled with x_label and y_label.
    """
    ### BEGIN SOLUTION
    plt.scatter(x, y)
    plt.plot(x, theta[0] + theta[1] * x, color="C1")
    plt.xlabel(x_label)
    plt.ylabel(y_label)
    ### END SOLUTION


# %% [markdown] tags=["demo"]
# Here are the children, with a line that is only a guess. Which way would you move it?

# %% tags=["demo"]
ages, heights = np.loadtxt("data/child_height.dat", unpack=True)
X_children = pd.DataFrame({"one": 1.0, "age": ages}).to_numpy(copy=True)

# %% tags=["demo"] needs=["plot_fit"]
plot_fit(ages, heights, np.array([0.9, 0.02]), "age (years)", "height (m)")
plt.show()

# %% [markdown]
# ## 2. Which way is downhill?
#
# The **gradient** holds the slope of $J$ along each parameter. It points uphill, so descent steps
# the other way.
#
# $$\frac{\partial J}{\partial \theta_j} = \frac{1}{m} \sum_{i=1}^{m}
# \left(h_\theta(x^{(i)}) - y^{(i)}\right) x_j^{(i)}$$


# %%
def compute_gradient(X, y, theta):
    """The slopes ∂J/∂θⱼ = 1/m · Σᵢ (xᵢ·θ − yᵢ) xᵢⱼ, for every j, as a vector (n,).

    X is (m, n) and already has its column of ones; y is (m,); theta is (n,).
    There may be any number of rows and features, from one up.

    Also scored: the arguments are left unchanged.
    """
    ### BEGIN SOLUTION
    return X.T @ (X @ theta - y) / len(y)
    ### END SOLUTION


# %% [markdown] tags=["demo"]
# You can test any gradient without knowing the answer. Nudge one parameter by a little, and see how
# much $J$ changes. This **finite difference** should be very close to the slope times the nudge.

# %% tags=["demo"] needs=["compute_gradient", "compute_cost"]
guess = np.array([0.9, 0.02])
dJ = np.ravel(compute_gradient(X_children, heights, guess))
J_before = compute_cost(X_children, heights, guess)
for name, nudge in [("θ₀", [1e-6, 0]), ("θ₁", [0, 1e-6])]:
    J_change = np.ravel(compute_cost(X_children, heights, guess + nudge) - J_before)[0]
    print(f"{name}: J changes by {J_change:.3e}, and your slope predicts {dJ @ nudge:.3e}")

# %% [markdown]
# Draw $J$ as a map draws a hill: a **contour** joins the points $(\theta_0, \theta_1)$ that have
# the same cost. The gradient crosses each contour at a right angle.
#
# `plt.contour` wants a table of heights with a *row* for each value on the *vertical* axis.


# %%
def plot_contours(X, y, theta0_values, theta1_values):
    """Draw contours of the cost J(θ₀, θ₁), with θ₀ across and θ₁ up, on a flat plot.

    X is (m, 2) with its column of ones; y is (m,).
    Work out J at every pair from theta0_values and theta1_values, which are evenly
    spaced and may differ in length. Keep that whole range in view.
    Draw three or more contours, as lines or filled. The levels are up to you, but
    the checks pass data of their own, whose costs may be larger or smaller than yours.

    Also scored: both axes have a label.
    """
    ### BEGIN SOLUTION
    costs = [[compute_cost(X, y, np.array([a, b])) for a in theta0_values] for b in theta1_values]
    plt.contour(theta0_values, theta1_values, np.log(costs))
    plt.xlabel(r"$\theta_0$")
    plt.ylabel(r"$\theta_1$")
    ### END SOLUTION


# %% [markdown] tags=["demo"]
# For the children, $J$ is a long, slanting valley: a higher intercept can make up for a lower
# slope. To see more of its floor, try the contours of $\log J$, which have the same shapes.

# %% tags=["demo"] needs=["plot_contours"]
plot_contours(X_children, heights, np.linspace(0.25, 1.25, 80), np.linspace(-0.04, 0.16, 80))
plt.show()

# %% [markdown]
# ## 3. How many steps, and how large?
#
# Near the minimum the gradient is small, so the steps shrink by themselves although the **learning
# rate** $\alpha$ stays the same. Once a step hardly lowers the cost, we say that the descent has
# **converged**, and it may as well stop. A limit on the steps makes sure that it always does.


# %%
def descend(X, y, theta, alpha, tolerance, max_iters):
    """Gradient descent that stops by itself. Returns (theta, cost_history).

    A step is θ := θ − α · gradient. Stop after the first step for which
    (J before the step) − (J after it) < tolerance, as is also the case when J rises.
    (Rounding decides an exact tie, so that may go either way.)
    Keep that last step. Never take more than max_iters steps, which is at least 1.
    X is (m, n) with its column of ones; y is (m,); theta is (n,).
    cost_history holds the cost at the start and after each step. (Only after each
    step, or only before each, is just as good.)

    Also scored: the arguments are left unchanged.
    """
    ### BEGIN SOLUTION
    cost_history = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        cost_history.append(compute_cost(X, y, theta))
        if cost_history[-2] - cost_history[-1] < tolerance:
            break
    return theta, cost_history
    ### END SOLUTION


# %% [markdown]
# With many features you cannot draw $J$ itself, but you can always draw it against the step.


# %%
def plot_cost(cost_history):
    """Draw the cost, upwards, against the number of the step, across.

    cost_history is a vector of two or more positive numbers. Show them all, as a line
    or as markers, and keep them in view. Count the steps from 0 or from 1.
    A logarithmic axis is fine.

    Also scored: both axes have a label.
    """
    ### BEGIN SOLUTION
    plt.plot(cost_history)
    plt.xlabel("step")
    plt.ylabel("cost J")
    ### END SOLUTION


# %% [markdown]
# That curve tells you what to try next.
#
# | The cost is | The run is | Try |
# | --- | --- | --- |
# | still falling | slow | more steps, or an $\alpha$ three times as large |
# | flat | converged | nothing: you are there |
# | rising | diverging | an $\alpha$ a third as large: the steps overshoot |
#
# One warning: a tiny $\alpha$ also looks flat. If in doubt, try a larger one and compare the costs.


# %%
def judge_history(cost_history, tolerance):
    """One of the words "converged", "slow" and "diverging", going by the last step.

    "converged": it changed the cost, up or down, by less than tolerance.
    "slow": it lowered the cost by tolerance or more.
    "diverging": it raised the cost by tolerance or more, or the last cost is inf or nan.
    cost_history is a vector of two or more costs.
    """
    ### BEGIN SOLUTION
    fall = cost_history[-2] - cost_history[-1]
    if abs(fall) < tolerance:
        return "converged"
    return "slow" if fall > 0 else "diverging"
    ### END SOLUTION


# %% [markdown] tags=["demo"]
# Three learning rates on the children's data. Judge each curve by eye before you read the verdict.
# (A tolerance of $-\infty$ keeps the descent from stopping early.)

# %% tags=["demo"] needs=["descend", "plot_cost", "judge_history"]
for rate, steps in [(0.0003, 100), (0.05, 2000), (0.075, 30)]:
    costs = np.ravel(descend(X_children, heights, np.zeros(2), rate, -np.inf, steps)[1])
    plot_cost(costs)
    plt.show()
    print(f"α = {rate}, {steps} steps: {judge_history(costs, 1e-9)}")

# %% [markdown]
# ## 4. How do we predict from scaled features?
#
# The valley was narrow, so even the good run took over a thousand steps. **Scaling** the features
# makes it rounder. You have divided by the standard deviation before; the **range**, the largest
# value less the smallest, does the same job.


# %%
def scale_by_range(X):
    """Scale each column to (x − μ) / (max − min). Returns (X_scaled, mu, span).

    X is (m, n) with no column of ones, and no column is constant.
    X_scaled has the same shape. mu and span are (n,): each column's mean and range.

    Also scored: X is left unchanged.
    """
    ### BEGIN SOLUTION
    mu, span = X.mean(axis=0), np.ptp(X, axis=0)
    return (X - mu) / span, mu, span
    ### END SOLUTION


# %% [markdown]
# A $\theta$ that was fitted to scaled features understands only scaled features. So a new example
# must be scaled too, with the numbers kept from the *training* data.


# %%
def predict(x, theta, mu, span):
    """The prediction for one new example, as one number.

    x is (n,): the example's features, unscaled and with no 1 in front.
    mu and span are (n,), as scale_by_range returned them for the training data.
    theta is (n + 1,), intercept first, and was fitted to the scaled training data.

    Also scored: the arguments are left unchanged.
    """
    ### BEGIN SOLUTION
    return theta[0] + theta[1:] @ ((x - mu) / span)
    ### END SOLUTION


# %% [markdown] part="predictions"
# Now the pieces join up: load, scale, add the ones, descend, predict. There is nothing to write
# here: this part is earned once those five functions work together.

# %% tags=["demo"] needs=["load_data", "add_intercept", "descend", "scale_by_range", "predict"]
for name, examples in [("child_height.dat", [[3.5], [7]]), ("house_prices.txt", [[1650, 3]])]:
    features, targets = load_data(f"data/{name}")
    targets = np.ravel(targets).astype(float)
    features = np.asarray(features, float).reshape(len(targets), -1)
    scaled, means, spans = map(np.asarray, scale_by_range(features))
    design = np.asarray(add_intercept(scaled))
    start = np.zeros(design.shape[1])
    fitted, costs = descend(design, targets, start, 1.0, 1e-12 * targets.var(), 5000)
    print(f"{name}: stopped after about {np.size(costs)} steps")
    for example in examples:
        answer = predict(np.array(example, float), *map(np.ravel, (fitted, means, spans)))
        print(f"    {example} → {np.ravel(answer)[0]:,.2f}")

# %% [markdown]
# ## 5. What if the data bend?
#
# Make new features from the one that you have. The model
# $\theta_0 + \theta_1 x + \theta_2 x^2 + \theta_3 x^3$ is a curve in $x$, but it is still linear
# in $\theta$, so all that you have written still works. Scaling now matters more than ever: if $x$
# reaches a thousand, $x^3$ reaches a billion.


# %%
def polynomial_features(x, degree):
    """The columns x, x², ... up to the power degree, in that order.

    x is (m,); degree is an int from 1 up. The result is (m, degree): no column of ones.
    """
    ### BEGIN SOLUTION
    return np.column_stack([x**power for power in range(1, degree + 1)])
    ### END SOLUTION


# %% [markdown]
# A parabola that flattens out must come down again. For something that keeps growing, ever more
# slowly, a square root is the better feature.


# %%
def sqrt_features(x):
    """The two columns x and √x, in that order.

    x is (m,), and none of it is negative. The result is (m, 2).
    """
    ### BEGIN SOLUTION
    return np.column_stack([x, np.sqrt(x)])
    ### END SOLUTION


# %% [markdown] tags=["demo"]
# Three models of the same generated plots of land, each fitted by your own functions. All fit the
# examples well. Which would you trust to the right of them?

# %% tags=["demo"] needs=["predictions", "polynomial_features", "sqrt_features"]
rng = np.random.default_rng(3)
sizes = rng.uniform(0.1, 4, 25)
values = 100 * np.sqrt(sizes) + rng.normal(0, 6, 25)
wider = np.linspace(0.05, 8, 200)
plt.scatter(sizes, values, s=16, color="gray")
for label, make in [
    ("x, x²", lambda x: polynomial_features(x, 2)),
    ("x, x², x³", lambda x: polynomial_features(x, 3)),
    ("x, √x", sqrt_features),
]:
    scaled, means, spans = map(np.asarray, scale_by_range(np.asarray(make(sizes))))
    design = np.asarray(add_intercept(scaled))
    fitted = descend(design, values, np.zeros(design.shape[1]), 1.5, 1e-6, 30_000)[0]
    learnt = [np.ravel(part) for part in (fitted, means, spans)]
    wider_values = [predict(x, *learnt) for x in np.asarray(make(wider))]
    plt.plot(wider, np.ravel(wider_values), label=label)
plt.xlabel("size (hectares)")
plt.ylabel("price ($1,000s)")
plt.ylim(0, 400)
plt.legend()
plt.show()

# %% [markdown]
# ## 6. Can a feature be one too many?
#
# An area in square metres says nothing that the same area in square feet has not said. A column
# that is a sum of multiples of other columns is **linearly dependent** on them. It makes $X^T X$
# *singular*, so the normal equation has no single answer. Dropping it loses nothing.
#
# The **rank** of a matrix counts its independent columns, and `np.linalg.matrix_rank` finds it.


# %%
def dependent_features(X):
    """The indices of the columns to drop, as a list, which may be empty.

    Drop each column that is a sum of multiples of the columns to its left, but for rounding.
    One that misses by a thousandth of its size, or more, stays.
    X is (m, n) and has its column of ones, at index 0. m may be less than n.
    """
    ### BEGIN SOLUTION
    ranks = [np.linalg.matrix_rank(X[:, : j + 1]) for j in range(X.shape[1])]
    return [j for j in range(1, len(ranks)) if ranks[j] == ranks[j - 1]]
    ### END SOLUTION


# %% tags=["demo"] needs=["dependent_features"]
area, bedrooms, _ = np.loadtxt("data/house_prices.txt", delimiter=",", unpack=True)
table = pd.DataFrame({"one": 1.0, "square feet": area, "bedrooms": bedrooms})
table["square metres"] = 0.0929 * area
table["feet per bedroom"] = area / bedrooms
table["bedrooms and a kitchen"] = bedrooms + 1
dropped = np.ravel(list(dependent_features(table.to_numpy(copy=True)))).astype(int)
print("Drop:", list(table.columns[dropped]))

# %% [markdown] tags=["written"] points=5
# **In your own words.** A friend adds $x^2$ and $x^3$ to a model of house prices, keeps the same
# learning rate, and now gets a cost of `nan`. What happened, and what would you tell them to do?

# %% [markdown]
# ## 7. Quiz
#
# Replace each `None` with your answer: a letter such as `"b"`, several letters such as `"a, c"`, or
# a number. The check tells you only whether each graded answer is there and well formed.

# %%
quiz_answers = {
    "student_id": "staff",
    "rising_cost": "c",
    "steady_fall": "a",
    "shrinking_steps": "d",
    "at_the_minimum": "b",
    "why_scale": "b",
    "scale_by_hand": 0.25,
    "new_example": "c",
    "still_linear": "a, b, d",
    "levelling_off": "d",
    "many_features": "a",
    "normal_equation_facts": "b, c",
    "singular_causes": "a, c, e",
}
