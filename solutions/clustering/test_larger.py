"""The public laws, on more rows, more features and more clusters."""

import tables
from hypothesis import given

from autograder.checks import check, expect


@check("assign_clusters", points=4, examples=2)
@given(case=tables.drawn(tables.make_choice, (30, 40), (5, 8), (5, 6)))
def test_assigning_many(student, reference, case):
    """The labels are right for many rows, features and centroids."""
    expect(student.assign_clusters(*case), reference.assign_clusters(*case), "The label")


@check("move_centroids", points=4, examples=2)
@given(case=tables.drawn(tables.make_clusters, (30, 40), (5, 8), (5, 6)))
def test_moving_many(student, reference, case):
    """The means are right for many rows, features and centroids."""
    expect(student.move_centroids(*case), reference.move_centroids(*case), "The centroid", scale=9)
