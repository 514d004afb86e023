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


quiz_answers = {
    # Practice, not graded. A cluster on a line holds the points 1, 2 and 6. Where does its
    # centroid move to? (A number.)
    "practice_mean": None,
    # Which of these must you give to k-means? (Select all that apply.)
    #   a) The examples, as rows of numbers
    #   b) The right cluster of some examples
    #   c) The number of clusters
    #   d) A learning rate
    "what_is_given": None,
    # Two headlines have the same words in a different order. What does k-means see?
    #   a) Two points that are far apart
    #   b) The same point twice
    #   c) Two points that are close, but not equal
    #   d) Two points with different numbers of features
    "same_bag": None,
    # What is the Euclidean distance from (1, 2) to (6, 14)? (A number.)
    "distance_by_hand": None,
    # The points on a line are 0, 2, 5, 7 and 12, and the centroids are at 1 and 6. You assign
    # the points and move the centroids, once. Where is the second centroid now? (A number.)
    "round_by_hand": None,
    # Two runs with the same k and different seeds give different clusters. What should you
    # do?
    #   a) Look for a bug, since that cannot happen
    #   b) Average the two runs' labels
    #   c) Keep the run that took more rounds
    #   d) Keep the run with the smaller spread
    "two_runs": None,
    # Why can you not choose k by taking the one with the smallest spread?
    #   a) The spread is smallest when every point has its own cluster
    #   b) The spread is smallest when k is 1
    #   c) The spread is the same for every k
    #   d) The spread cannot be worked out without the true labels
    "larger_k": None,
    # One headline gets the label 0, and another gets 3. What does that tell you?
    #   a) The first is more important
    #   b) They are further apart than headlines with the labels 0 and 1
    #   c) Only that they are in different clusters
    #   d) They have no word in common
    "label_numbers": None,
}
