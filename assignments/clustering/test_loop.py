"""k-means has many right answers, so these checks state what is true of them all."""

import math

import numpy as np
import tables
from hypothesis import example, given
from numpy.random import default_rng

from autograder.checks import agrees, check, expect_equal, expect_unchanged, rule_out

CLOUD = tables.fixed(tables.make_points, 14, 3)
# Points that thin out along a line settle in about 30 short rounds, and never near 100.
SLOW = (10 / np.arange(1, 101)).round(4).reshape(-1, 1)
# Two clusters on an oval trade rows for several rounds, and keep their sizes meanwhile.
ANGLES = np.arange(60) * np.pi / 30 + 0.01
OVAL = np.column_stack([1.4 * np.cos(ANGLES), np.sin(ANGLES)]).round(3)


def clustered(student, X, k, seed):
    centroids, labels = student.k_means(X, k, default_rng(seed))
    expect_equal(centroids.shape, (k, X.shape[1]), "The shape of the centroids")
    expect_equal(len(labels), len(X), "The number of labels")
    assert set(labels) <= set(range(k)), "Each label should be a whole number from 0 to k − 1."
    assert np.isfinite(centroids).all(), "Every centroid should be made of finite numbers."
    return centroids, labels.astype(int)


def is_settled(X, centroids, labels):
    """No row would change its cluster, and the rows balance round each centroid."""
    pulls = np.zeros(centroids.shape)
    np.add.at(pulls, labels, X - centroids[labels])
    return agrees(pulls, np.zeros(centroids.shape), atol=1e-6 * abs(X).max()) and not any(
        math.dist(row, other) < math.dist(row, own) - 1e-6
        for row, own in zip(X, centroids[labels], strict=True)
        for other in centroids
    )


@check("k_means", points=7, examples=3)
@given(case=tables.drawn(tables.make_points, (8, 12), (2, 3)).map(lambda X: (X, 2)))
@example(case=(CLOUD, 1))
@example(case=(CLOUD, 3))
@example(case=(SLOW, 8))
@example(case=(OVAL, 2))
def test_result_is_settled(student, case):
    """Each row has its nearest centroid, and each centroid is the mean of its rows."""
    X, k = case
    for seed in range(3):
        rule_out("loop-not-settled", not is_settled(X, *clustered(student, X, k, seed)))


@check("k_means", points=4, examples=2)
@given(X=tables.drawn(tables.make_points, (6, 6), (1, 1)), seed=tables.seeds)
def test_plain_groups_are_found(student, X, seed):
    """Two distant groups are told apart, and with k = m each row is its own cluster."""
    far = np.array([0, 1, 1, 0, 1, 0])
    _, labels = clustered(student, X + 500 * far[:, None], 2, seed)
    assert list(labels) in (list(far), list(1 - far)), "Each group should be one cluster."
    _, labels = clustered(student, X, len(X), seed)
    assert len(set(labels)) == len(X), "With k = m, each row should have its own cluster."


@check("k_means", points=3)
def test_start_comes_from_rng(student):
    """The same seed gives the same result, and other seeds can give others."""
    runs = [clustered(student, CLOUD[:8], 7, seed)[0].tolist() for seed in [0, 0, *range(10)]]
    rule_out("loop-other-chance", not runs[0] == runs[1] == runs[2])
    rule_out("loop-fixed-start", all(run == runs[0] for run in runs))


@check("k_means", points=1, edge=True)
def test_loop_leaves_x(student):
    """X is left unchanged."""
    expect_unchanged(student.k_means, CLOUD, 3, default_rng(0))
