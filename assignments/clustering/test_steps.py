import numpy as np
import tables
from hypothesis import example, given

from autograder.checks import check, expect, expect_unchanged

# Each other common measure of distance picks a wrong centroid for one of these rows.
CORNERS = np.array([[0.0, 0], [20, 0], [9, 9]]), np.array([[5.0, 0], [3, 3], [24, 4], [25, 0]])


@check("assign_clusters", points=9, examples=4)
@given(case=tables.drawn(tables.make_choice, (5, 8), (2, 4), (2, 4)))
@example(case=CORNERS)
@example(case=tuple(array / 100 for array in CORNERS))
@example(case=tuple(array * 1e6 for array in CORNERS))
@example(case=tables.fixed(tables.make_choice, 12, 4, 4))
@example(case=tables.fixed(tables.make_choice, 4, 1, 2))
@example(case=tables.fixed(tables.make_choice, 1, 2, 1))
def test_nearest_centroid(student, reference, case):
    """Each row gets the number of its nearest centroid."""
    expect(student.assign_clusters(*case), reference.assign_clusters(*case), "The label")


@check("assign_clusters", points=2, edge=True)
def test_assigning_leaves_arguments(student):
    """The arguments are left unchanged."""
    expect_unchanged(student.assign_clusters, *CORNERS)


@check("move_centroids", points=8, examples=4)
@given(case=tables.drawn(tables.make_clusters, (6, 9), (2, 4), (2, 3)))
@example(case=tables.fixed(tables.make_clusters, 10, 2, 3))
@example(case=tables.fixed(tables.make_clusters, 3, 3, 2))
@example(case=tables.fixed(tables.make_clusters, 3, 1, 1))
def test_centroids_move_to_means(student, reference, case):
    """Each centroid moves to the mean of its rows."""
    expect(student.move_centroids(*case), reference.move_centroids(*case), "The centroid", scale=9)


@check("move_centroids", points=2, edge=True, mistake="move-empty-cluster")
def test_empty_cluster(student, reference):
    """A centroid with no rows stays where it is."""
    X, _, centroids = tables.fixed(tables.make_clusters, 4, 2, 3)
    for labels in ([0, 2, 2, 0], [1, 1, 1, 1]):
        case = X, np.array(labels), centroids
        want = reference.move_centroids(*case)
        expect(student.move_centroids(*case), want, "The centroid", scale=9)


@check("move_centroids", points=1, edge=True)
def test_moving_leaves_arguments(student):
    """The arguments are left unchanged."""
    expect_unchanged(student.move_centroids, *tables.fixed(tables.make_clusters, 6, 2, 2))
