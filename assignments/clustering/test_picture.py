import numpy as np
import tables
from hypothesis import example, given

from autograder.checks import check, rule_out


def marked(panel, points):
    """The positions of those points that have a marker in the panel."""
    return {place for place, point in enumerate(points) if panel.has_marks(point)}


def panel_of(rows, X, panels):
    """The panel that marks these rows of X, and no others."""
    own = [panel for panel in panels if marked(panel, X) == set(np.flatnonzero(rows))]
    if not own:
        rule_out("plot-all-together", any(panel.has_marks(X) for panel in panels))
        rule_out("plot-axes-swapped", any(panel.has_marks(X[rows, ::-1]) for panel in panels))
        rule_out("plot-two-rows", any(panel.has_marks(X[rows][:2].T) for panel in panels))
        rule_out("plot-rows-joined", any(line_joins(panel, X[rows]) for panel in panels))
    assert own, "Each cluster should have a panel that marks just its own rows."
    return own[0]


def line_joins(panel, points):
    return panel.has_points(points) and not panel.has_marks(points)


@check("plot_clusters", points=4, examples=2)
@given(case=tables.drawn(tables.make_clusters, (7, 9), (2, 2), (2, 3)))
def test_a_panel_for_each_cluster(student, case):
    """Each cluster has a panel that shows its rows, and no others."""
    X, labels, centroids = case
    panels = student.plot_clusters(X, labels, centroids)
    for label in range(len(centroids)):
        panel_of(labels == label, X, panels)


@check("plot_clusters", points=4, examples=1)
@given(case=tables.drawn(tables.make_clusters, (8, 9), (2, 2), (3, 3)))
@example(case=tables.fixed(tables.make_clusters, 5, 2, 2))
def test_centroids_are_shown(student, case):
    """Each panel shows its own centroid, and all its markers are in view."""
    X, labels, centroids = case
    panels = student.plot_clusters(X, labels, centroids)
    for label, centroid in enumerate(centroids):
        panel = panel_of(labels == label, X, panels)
        rule_out("plot-centroid-wrong", marked(panel, centroids) != {label})
        assert panel.in_view([*X[labels == label], centroid]), "The axes' limits hide some markers."


@check("plot_clusters", points=2, edge=True, mistake="plot-no-titles")
def test_panels_have_titles(student):
    """Each panel has a title."""
    panels = student.plot_clusters(*tables.fixed(tables.make_clusters, 5, 2, 2))
    titles = [panel.title for panel in panels if len(panel.marks)]
    assert all(titles), "Each panel should have a title."
