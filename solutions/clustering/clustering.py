# %% [markdown]
# # Clustering
#
# You run a news site, and 60 headlines have just come in from three papers. Many tell the same
# story in other words, but nobody has labelled them. **What are today's stories?** (The headlines
# are generated.)
#
# Finding structure in examples that have no answers is *unsupervised learning*, and finding groups
# is *clustering*. You will build the method called **k-means**, one step at a time. Under each
# function is a cell that checks it and tells you what to look at next.

# %%
# You may import NumPy, pandas, matplotlib and Python's own modules, and no other library.
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

# %% tags=["demo"]
news = pd.read_csv("data/headlines.csv")
news.head(8)

# %% [markdown]
# ## 1. How does a headline become numbers?
#
# Count its words. With one column for each word, a headline becomes a row of numbers, which is a
# point in space. Headlines that share words lie close together. This is called a **bag of words**,
# because the order of the words is lost.


# %%
def word_counts(headlines):
    """A DataFrame that says how often each word occurs in each headline.

    headlines is a DataFrame. Its column "headline" holds words with one space between them,
    and no punctuation. Ignore its other columns. "Storm" and "storm" are the same word.

    The result has the same index as headlines, in the same order. It has one column for each
    word that occurs, named by the word in lower case. The columns may be in any order.
    A word that is not in a headline counts 0 there.

    Also scored: headlines is left unchanged.
    """
    ### BEGIN SOLUTION
    bags = [pd.Series(text.lower().split()).value_counts() for text in headlines["headline"]]
    return pd.DataFrame(bags, index=headlines.index).fillna(0).astype(int)
    ### END SOLUTION


# %% tags=["demo"] needs=["word_counts"]
print(word_counts(news.head(3)).to_string())

# %% [markdown]
# ## 2. Which cluster does a point belong to?
#
# k-means describes each of its $k$ clusters by one point, the **centroid**. Every example joins the
# centroid that is nearest by straight-line, or *Euclidean*, distance:
#
# $$d(x, c) = \sqrt{\sum_{j=1}^{n} (x_j - c_j)^2}$$


# %%
def assign_clusters(X, centroids):
    """The number of each row's nearest centroid, by Euclidean distance: a vector of m labels.

    X is (m, n) and centroids is (k, n), both arrays of floats. m, n and k are 1 or more.
    Centroids are counted from 0. Where two are equally near, either is fine.

    Also scored: the arguments are left unchanged.
    """
    ### BEGIN SOLUTION
    return np.linalg.norm(X[:, None] - centroids, axis=2).argmin(axis=1)
    ### END SOLUTION


# %% [markdown] tags=["demo"]
# Try it in two dimensions, where you can see it. Three centroids divide the plane between them.

# %% tags=["demo"] needs=["assign_clusters"]
dots = np.random.default_rng(0).uniform(0, 10, (600, 2))
crosses = np.array([[2.0, 3.0], [7.0, 2.0], [6.0, 8.0]])
plt.scatter(*dots.T, c=np.ravel(assign_clusters(dots, crosses)), s=14, cmap="tab10", vmax=9)
plt.scatter(*crosses.T, marker="X", s=160, color="black")
plt.gca().set_aspect("equal")
plt.show()

# %% [markdown]
# ## 3. Where should a centroid be?
#
# In the middle of its cluster. The mean of the cluster's points has the smallest sum of squared
# distances to them, so each centroid moves there. A cluster with no points has no mean, so its
# centroid stays where it is.


# %%
def move_centroids(X, labels, centroids):
    """The new centroids, (k, n): row j is the mean of the rows of X whose label is j.

    X is (m, n) and centroids is (k, n), both arrays of floats.
    labels is (m,), an array of integers from 0 to k − 1.

    Also scored: a centroid with no rows stays where it is, and the arguments are left unchanged.
    """
    ### BEGIN SOLUTION
    moved = centroids.copy()
    for label in np.unique(labels):
        moved[label] = X[labels == label].mean(axis=0)
    return moved
    ### END SOLUTION


# %% [markdown]
# ## 4. Where do we start?
#
# At $k$ of the examples, picked at random. The random numbers come from a NumPy **generator** that
# is passed in, such as `np.random.default_rng(7)`. The same seed then gives the same start, so a
# result can be repeated.


# %%
def random_start(X, k, rng):
    """k different rows of X, picked at random, as a (k, n) array.

    X is (m, n), no two rows are equal, and 1 ≤ k ≤ m. Every choice of k rows must be possible.
    rng is a NumPy Generator. Use no other source of random numbers, so that the same seed
    gives the same rows. You may use any of its methods.

    Also scored: X is left unchanged.
    """
    ### BEGIN SOLUTION
    return X[rng.choice(len(X), size=k, replace=False)]
    ### END SOLUTION


# %% [markdown]
# ## 5. How do the steps fit together?
#
# Assign, move, and repeat. Neither step can raise the **spread**, the sum of squared distances from
# the points to their centroids, so the loop settles. Where it settles depends on the start.


# %%
def k_means(X, k, rng):
    """Cluster the rows of X. Returns (centroids, labels), which are (k, n) and (m,).

    The arguments are as for random_start. Begin at a random start that comes from rng alone.
    Then assign the rows and move the centroids, again and again, until nothing changes.
    In the result, each row's label is that of its nearest centroid, and each centroid that
    has rows is their mean. If you limit the number of rounds, allow 100 or more.
    Do not use scikit-learn.

    Also scored: X is left unchanged.
    """
    ### BEGIN SOLUTION
    centroids = random_start(X, k, rng)
    while True:
        labels = assign_clusters(X, centroids)
        moved = move_centroids(X, labels, centroids)
        if np.array_equal(moved, centroids):
            return centroids, labels
        centroids = moved
    ### END SOLUTION


# %% [markdown]
# ## 6. What do the clusters look like?
#
# Clusters can overlap in a flat picture, so give each its own panel. With
# `plt.subplots(..., sharex=True, sharey=True)`, the panels have the same axes and are easy to
# compare.


# %%
def plot_clusters(X, labels, centroids):
    """Draw one panel (one Axes) for each cluster.

    X is (m, 2), labels is (m,) of integers, and centroids is (k, 2). k is 2 or more, and every
    cluster has rows. The first column goes across, and the second goes up.
    A panel has a marker at each row of its cluster and one at its centroid, all in view.
    It marks no other rows or centroids. Colours and shapes are up to you.

    Also scored: each panel has a title.
    """
    ### BEGIN SOLUTION
    _, panels = plt.subplots(1, len(centroids), sharex=True, sharey=True, figsize=(10, 3))
    for label, panel in enumerate(panels):
        panel.scatter(*X[labels == label].T, color=f"C{label}")
        panel.scatter(*centroids[label], marker="x", color="black")
        panel.set_title(f"cluster {label}")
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
    "what_is_given": "a, c",
    "same_bag": "b",
    "distance_by_hand": 13,
    "round_by_hand": 8,
    "two_runs": "d",
    "larger_k": "a",
    "label_numbers": "c",
}

# %% [markdown] tags=["demo"]
# ## 8. So, what are today's stories?
#
# We ask for four clusters. One start can be unlucky, so we try twenty, and keep the run with the
# smallest spread. Headlines with the very same words count as one point.

# %% tags=["demo"] needs=["word_counts", "k_means"]
counts = word_counts(news).drop_duplicates()
points = counts.to_numpy(float)
runs = []
for seed in range(20):
    centres, groups = k_means(points, 4, np.random.default_rng(seed))
    centres, groups = np.array(centres, float), np.ravel(groups).astype(int)
    runs.append((np.square(points - centres[groups]).sum(), centres, groups))
spread, centres, groups = min(runs, key=lambda run: run[0])
print(f"The best spread is {spread:.1f}, and the worst is {max(run[0] for run in runs):.1f}.")

# %% [markdown] tags=["demo"]
# The points have one dimension for each word. To draw them, we look from the side that shows most
# of their differences.

# %% tags=["demo"] needs=["word_counts", "k_means", "plot_clusters"]
view = np.linalg.eigh(np.cov(points.T)).eigenvectors[:, -2:]
plot_clusters(points @ view, groups, centres @ view)
plt.show()

# %% [markdown] tags=["demo"]
# A centroid holds the average count of each word in its cluster, so its largest numbers tell the
# story. Here is today's news, found without a single label.

# %% tags=["demo"] needs=["word_counts", "k_means"]
figure, panels = plt.subplots(2, 2, figsize=(9, 5), sharex=True, layout="constrained")
for group, panel in enumerate(panels.flat):
    top = pd.Series(centres[group], counts.columns).nlargest(5)
    panel.barh(top.index, top, color=f"C{group}")
    panel.invert_yaxis()
    panel.set_title(news["headline"][counts.index[list(groups).index(group)]])
figure.supxlabel("average count in a headline")
plt.show()
