"""Linear regression

Fill in each function, and then any quiz answers. To check your work, run

    python check.pyz

The notebook of the same name has the same exercises, with explanations and plots.
"""

import numpy as np


def compute_cost(X, y, theta):
    """The cost J = Σ (Xθ − y)² / (2m), as one number.

    X is (m, n) and already has its column of ones; y is (m,); theta is (n,).
    There may be any number of rows and features, from one up.

    Also scored: the arguments are left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def gradient_descent(X, y, theta, alpha, num_iters):
    """Batch gradient descent from the given theta. Returns (theta, cost_history).

    A step is θⱼ := θⱼ − α/m · Σᵢ (xᵢ·θ − yᵢ) xᵢⱼ, for every j at once.
    Take exactly num_iters steps, which may be none, whatever the cost does.
    X is (m, n) with its column of ones; y is (m,); theta is (n,).
    cost_history holds the cost after each step. (Before each step, or at the start
    and after each step, is just as good.)

    Also scored: the arguments are left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def feature_normalize(X):
    """Scale each column to (x − μ) / σ. Returns (X_norm, mu, sigma).

    X is (m, n) with no column of ones, and X_norm has the same shape.
    mu and sigma are (n,): each column's mean and standard deviation.
    ddof may be 0 or 1, so long as X_norm is made with the sigma that you return.

    Also scored: X is left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def normal_eqn(X, y):
    """The theta with the lowest cost, θ = (XᵀX)⁻¹ Xᵀ y.

    X is (m, n) and already has its column of ones; y is (m,); theta is (n,).

    Also scored: the arguments are left unchanged, and when XᵀX is singular
    the result is still a theta that fits as well as any.
    """
    # YOUR CODE HERE
    raise NotImplementedError


# **In your own words.** You have a million examples with 100,000 features each. Would you use
# gradient descent or the normal equation, and why?
r"""
BEGIN ANSWER written-1
YOUR ANSWER HERE
END ANSWER
"""


quiz_answers = {
    # Practice, not graded. You have photos of fruit, each tagged with the fruit's name, and
    # want to name the fruit in new photos. What kind of learning is that?
    #   a) Supervised learning
    #   b) Unsupervised learning
    "practice_labels": None,
    # Practice, not graded. A line misses its two training examples by 2 and by 4. What is the
    # cost J? (A number.)
    "practice_cost": None,
    # Arthur Samuel's checkers program came to play better than he did. Which statement
    # captures his definition of machine learning?
    #   a) Computers search more moves than a person can
    #   b) Computers follow rules that an expert has written down
    #   c) Computers gain an ability without being explicitly programmed for it
    #   d) Computers store every position that they have seen
    "samuel": None,
    # A mail program watches which messages you flag as junk, and gets better at filtering. In
    # Tom Mitchell's definition of learning, what is the task T?
    #   a) The share of messages that it sorts correctly
    #   b) Sorting new messages into junk and not junk
    #   c) The number of messages that arrive each day
    #   d) Watching which messages you flag
    "mitchell_task": None,
    # A program studies ten years of river readings to forecast tomorrow's water level. What
    # is the experience E?
    #   a) Forecasting the level for tomorrow
    #   b) The average error of its forecasts
    #   c) The speed of the computer that runs it
    #   d) Going through the past readings
    "mitchell_experience": None,
    # A chess program improves by playing against itself. What is a fitting performance
    # measure P?
    #   a) The share of games that it wins against new opponents
    #   b) The games that it has played against itself
    #   c) Choosing a move in a given position
    #   d) The rules of chess
    "mitchell_performance": None,
    # What makes a learning problem supervised?
    #   a) A person watches over the program while it runs
    #   b) Each training example comes with the answer that we want to predict
    #   c) The data set has more than one feature
    #   d) The output is always a number
    "supervised_means": None,
    # A shop has thousands of the same lamp in stock. From past sales, it wants to forecast
    # how many it will sell next quarter. What kind of problem is that?
    #   a) Regression
    #   b) Classification
    #   c) Clustering
    "stock_sales": None,
    # From past cases that were investigated, a bank wants to decide for each account whether
    # it has been compromised. What kind of problem is that?
    #   a) Regression
    #   b) Classification
    #   c) Clustering
    "hacked_accounts": None,
    # A site gathers the day's articles and puts those about the same event together, with no
    # list of events to start from. What kind of problem is that?
    #   a) Regression
    #   b) Classification
    #   c) Clustering
    "news_stories": None,
    # Past tumours are coded 0 for benign, or 1, 2 or 3 for three types of cancer. You want to
    # predict the code of a new tumour from its size. Which is true?
    #   a) It is regression, because the codes are numbers
    #   b) It is regression, because size is continuous
    #   c) It is clustering, because there are more than two groups
    #   d) It is classification, because the codes name categories
    "tumours": None,
    # Which of these call for supervised learning? (Select all that apply.)
    #   a) Pricing a house, given the sale prices of others
    #   b) Finding groups of customers who shop alike
    #   c) Separating two voices recorded together, with no clean samples
    #   d) Predicting diabetes, given records of patients with their diagnoses
    "which_supervised": None,
    # Which of these call for unsupervised learning? (Select all that apply.)
    #   a) Filtering mail, given messages marked as junk or not
    #   b) Discovering circles of friends in a social network
    #   c) Grouping genes whose activity rises and falls together
    #   d) Estimating a child's height, given ages and heights of other children
    #   e) Finding market segments that nobody has defined yet
    "which_unsupervised": None,
    # Given past examples with their outcomes, which of these are regression problems? (Select
    # all that apply.)
    #   a) Predicting the price that a house will sell for
    #   b) Predicting whether a house will sell within a month
    #   c) Predicting the millimetres of rain that will fall tomorrow
    #   d) Predicting which of five agents will sell a house
    "which_regression": None,
    # A model prices houses as h(x) = 50 + 0.14x, with x in square feet and h in thousands of
    # dollars. What is h for a house of 1,500 square feet? (A number.)
    "house_prediction": None,
    # The training examples (x, y) are (1, 2), (2, 4) and (3, 5). What is the cost J for θ0 =
    # 0 and θ1 = 1? (A number.)
    "cost_by_hand": None,
    # The training examples (x, y) are (1, 1) and (3, 5). Gradient descent starts at θ0 = θ1 =
    # 0 with α = 0.1. What is θ1 after one step? (A number.)
    "step_by_hand": None,
}
