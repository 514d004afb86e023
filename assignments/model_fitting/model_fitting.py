"""Fitting a model

Fill in each function, and then any quiz answers. To check your work, run

    python check.pyz

The notebook of the same name has the same exercises, with explanations and plots.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def compute_cost(X, y, theta):
    """The cost J = Σ (Xθ − y)² / (2m), as one number.

    Copy yours from the linear regression assignment. It earns no points here.
    X is (m, n) and already has its column of ones; y is (m,); theta is (n,).
    """
    # YOUR CODE HERE
    raise NotImplementedError


def load_data(path):
    """Read a file of examples, one to a line. Returns (X, y).

    path is a string. The file has no header line. Its numbers are separated either by
    commas, or by one or more spaces, and then a line may start with spaces too.
    The file's name does not tell you which.
    y is the last column, (m,). X is all the other columns, (m, n), with no column of ones.
    There are at least two rows and two columns.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def add_intercept(X):
    """X with a column of ones in front of it.

    X is (m, n), with m and n from one up. The result is (m, n + 1).
    """
    # YOUR CODE HERE
    raise NotImplementedError


def plot_fit(x, y, theta, x_label, y_label):
    """Draw the examples and the line h(x) = θ₀ + θ₁x together, on one plot.

    x and y are (m,); theta is (2,), and need not be the best fit.
    Put a marker at each (x, y), with x on the horizontal axis, and keep them all in view.
    Draw the line at least from the smallest x to the largest.

    Also scored: the axes are labelled with x_label and y_label.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def compute_gradient(X, y, theta):
    """The slopes ∂J/∂θⱼ = 1/m · Σᵢ (xᵢ·θ − yᵢ) xᵢⱼ, for every j, as a vector (n,).

    X is (m, n) and already has its column of ones; y is (m,); theta is (n,).
    There may be any number of rows and features, from one up.

    Also scored: the arguments are left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def plot_contours(X, y, theta0_values, theta1_values):
    """Draw contours of the cost J(θ₀, θ₁), with θ₀ across and θ₁ up, on a flat plot.

    X is (m, 2) with its column of ones; y is (m,).
    Work out J at every pair from theta0_values and theta1_values, which are evenly
    spaced and may differ in length. Keep that whole range in view.
    Draw three or more contours, as lines or filled. The levels are up to you, but
    the checks pass data of their own, whose costs may be larger or smaller than yours.

    Also scored: both axes have a label.
    """
    # YOUR CODE HERE
    raise NotImplementedError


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
    # YOUR CODE HERE
    raise NotImplementedError


def plot_cost(cost_history):
    """Draw the cost, upwards, against the number of the step, across.

    cost_history is a vector of two or more positive numbers. Show them all, as a line
    or as markers, and keep them in view. Count the steps from 0 or from 1.
    A logarithmic axis is fine.

    Also scored: both axes have a label.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def judge_history(cost_history, tolerance):
    """One of the words "converged", "slow" and "diverging", going by the last step.

    "converged": it changed the cost, up or down, by less than tolerance.
    "slow": it lowered the cost by tolerance or more.
    "diverging": it raised the cost by tolerance or more, or the last cost is inf or nan.
    cost_history is a vector of two or more costs.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def scale_by_range(X):
    """Scale each column to (x − μ) / (max − min). Returns (X_scaled, mu, span).

    X is (m, n) with no column of ones, and no column is constant.
    X_scaled has the same shape. mu and span are (n,): each column's mean and range.

    Also scored: X is left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def predict(x, theta, mu, span):
    """The prediction for one new example, as one number.

    x is (n,): the example's features, unscaled and with no 1 in front.
    mu and span are (n,), as scale_by_range returned them for the training data.
    theta is (n + 1,), intercept first, and was fitted to the scaled training data.

    Also scored: the arguments are left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def polynomial_features(x, degree):
    """The columns x, x², ... up to the power degree, in that order.

    x is (m,); degree is an int from 1 up. The result is (m, degree): no column of ones.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def sqrt_features(x):
    """The two columns x and √x, in that order.

    x is (m,), and none of it is negative. The result is (m, 2).
    """
    # YOUR CODE HERE
    raise NotImplementedError


def dependent_features(X):
    """The indices of the columns to drop, as a list, which may be empty.

    Drop each column that is a sum of multiples of the columns to its left, but for rounding.
    One that misses by a thousandth of its size, or more, stays.
    X is (m, n) and has its column of ones, at index 0. m may be less than n.
    """
    # YOUR CODE HERE
    raise NotImplementedError


# **In your own words.** A friend adds $x^2$ and $x^3$ to a model of house prices, keeps the same
# learning rate, and now gets a cost of `nan`. What happened, and what would you tell them to do?
r"""
BEGIN ANSWER written-1
YOUR ANSWER HERE
END ANSWER
"""


quiz_answers = {
    # Practice, not graded. The costs after the first four steps are 12, 31, 85 and 240. What
    # is the descent doing?
    #   a) Converging
    #   b) Diverging
    "practice_history": None,
    # Practice, not graded. A parameter is 2, the slope of J along it is 4, and α is 0.1. What
    # is the parameter after one step? (A number.)
    "practice_step": None,
    # Your gradient is right, but with α = 0.3 the cost rises at every step. What should you
    # try next?
    #   a) More steps with the same α
    #   b) A larger α, such as 1
    #   c) A smaller α, such as 0.1
    #   d) A smaller tolerance
    "rising_cost": None,
    # With α = 0.001, the cost goes from 50 to 49 in 100 steps, along a nearly straight line.
    # What is the best thing to try next?
    #   a) A larger α, such as 0.01
    #   b) A smaller α, such as 0.0001
    #   c) Nothing, since the descent has converged
    #   d) Dropping a feature, since XᵀX must be singular
    "steady_fall": None,
    # Why does gradient descent take ever smaller steps as it nears the minimum?
    #   a) The learning rate is lowered after each step
    #   b) Each step uses fewer examples than the last
    #   c) The cost at the minimum is always zero
    #   d) The gradient gets smaller as the ground levels out
    "shrinking_steps": None,
    # θ is exactly at the minimum of J. What does one more step of gradient descent do?
    #   a) It moves θ by α in some direction
    #   b) It leaves θ where it is
    #   c) It moves θ towards zero
    #   d) It raises the cost if α is large
    "at_the_minimum": None,
    # What do you gain by scaling the features before gradient descent?
    #   a) The lowest possible cost becomes lower
    #   b) It takes fewer steps to converge
    #   c) Each step takes less arithmetic
    #   d) The model no longer needs an intercept
    "why_scale": None,
    # A feature has the values 20, 25, 35, 70 and 100. You subtract its mean and divide by its
    # range. What does 70 become? (A number.)
    "scale_by_hand": None,
    # A model was fitted to scaled features. How do you prepare ten new houses before you
    # predict their prices?
    #   a) Leave their features as they are
    #   b) Scale them with the mean and range of the ten new houses
    #   c) Scale them with the mean and range of the training houses
    #   d) Scale them with the mean and range of the training prices
    "new_example": None,
    # Which of these models can linear regression fit, if you give it suitable features?
    # (Select all that apply.)
    #   a) θ0 + θ1·x + θ2·x²
    #   b) θ0 + θ1·√x
    #   c) θ0 + x to the power θ1
    #   d) θ0 + θ1·width·depth
    "still_linear": None,
    # Prices rise with size, ever more slowly, and never fall. Which features suit that best,
    # beyond the sizes in your data too?
    #   a) The size alone
    #   b) The size and its square
    #   c) The size and twice the size
    #   d) The size and its square root
    "levelling_off": None,
    # You have 500,000 examples with 200,000 features. Which method is the practical one, and
    # why?
    #   a) Gradient descent, because solving a system with 200,000 unknowns takes too long
    #   b) Gradient descent, because the normal equation finds only a local minimum
    #   c) The normal equation, because it needs no steps
    #   d) The normal equation, because descent cannot handle so many examples
    "many_features": None,
    # Which of these are true of the normal equation? (Select all that apply.)
    #   a) It reaches a lower minimum than converged gradient descent does
    #   b) It needs no learning rate
    #   c) It works without scaling the features
    #   d) Its running time hardly depends on the number of features
    "normal_equation_facts": None,
    # X has its column of ones. Which of these are sure to make XᵀX singular? (Select all that
    # apply.)
    #   a) One feature is a temperature in °C, and another is the same temperature in °F
    #   b) One feature is the square of another
    #   c) There are 10 examples and 30 features
    #   d) One feature is in the millions, and another is below 1
    #   e) One feature has the same value in every example
    "singular_causes": None,
}
