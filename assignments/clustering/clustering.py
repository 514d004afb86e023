"""Clustering

Fill in each function, and then any quiz answers. To check your work, run

    python check.pyz

The notebook of the same name has the same exercises, with explanations and plots.
"""

# You may import NumPy, pandas, matplotlib and Python's own modules, and no other library.
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def word_counts(headlines):
    """A DataFrame that says how often each word occurs in each headline.

    headlines is a DataFrame. Its column "headline" holds words with one space between them,
    and no punctuation. Ignore its other columns. "Storm" and "storm" are the same word.

    The result has the same index as headlines, in the same order. It has one column for each
    word that occurs, named by the word in lower case. The columns may be in any order.
    A word that is not in a headline counts 0 there.

    Also scored: headlines is left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def assign_clusters(X, centroids):
    """The number of each row's nearest centroid, by Euclidean distance: a vector of m labels.

    X is (m, n) and centroids is (k, n), both arrays of floats. m, n and k are 1 or more.
    Centroids are counted from 0. Where two are equally near, either is fine.

    Also scored: the arguments are left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def move_centroids(X, labels, centroids):
    """The new centroids, (k, n): row j is the mean of the rows of X whose label is j.

    X is (m, n) and centroids is (k, n), both arrays of floats.
    labels is (m,), an array of integers from 0 to k − 1.

    Also scored: a centroid with no rows stays where it is, and the arguments are left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def random_start(X, k, rng):
    """k different rows of X, picked at random, as a (k, n) array.

    X is (m, n), no two rows are equal, and 1 ≤ k ≤ m. Every choice of k rows must be possible.
    rng is a NumPy Generator. Use no other source of random numbers, so that the same seed
    gives the same rows. You may use any of its methods.

    Also scored: X is left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def k_means(X, k, rng):
    """Cluster the rows of X. Returns (centroids, labels), which are (k, n) and (m,).

    The arguments are as for random_start. Begin at a random start that comes from rng alone.
    Then assign the rows and move the centroids, again and again, until nothing changes.
    In the result, each row's label is that of its nearest centroid, and each centroid that
    has rows is their mean. If you limit the number of rounds, allow 100 or more.
    Do not use scikit-learn.

    Also scored: X is left unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def plot_clusters(X, labels, centroids):
    """Draw one panel (one Axes) for each cluster.

    X is (m, 2), labels is (m,) of integers, and centroids is (k, 2). k is 2 or more, and every
    cluster has rows. The first column goes across, and the second goes up.
    A panel has a marker at each row of its cluster and one at its centroid, all in view.
    It marks no other rows or centroids. Colours and shapes are up to you.

    Also scored: each panel has a title.
    """
    # YOUR CODE HERE
    raise NotImplementedError


quiz_answers = {  # quiz 9ec8c0
    # Each student has their own questions. First write your id here, between quotes.
    # Use the id under which you hand in your work, and keep it once you have answered.
    # In the notebook, run this cell and the next one to see your questions.
    # In the script, save and run: python check.pyz --quiz
    "student_id": None,
    # Practice, not graded. A cluster on a line holds the points 1, 2 and 6. Where does its
    # centroid move to? (A number.)
    "practice_mean": None,
    "what_is_given": None,
    "same_bag": None,
    "distance_by_hand": None,
    "round_by_hand": None,
    "two_runs": None,
    "larger_k": None,
    "label_numbers": None,
}
