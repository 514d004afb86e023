import re

import inputs as i
import numpy as np
from hypothesis import given

from autograder.checks import check, rule_out

LABELS = [("age (years)", "height (m)"), ("area", "price"), ("population", "profit")]


def scatter(rng, rows, x_unit, y_unit, first=1):
    """(x, y, theta, x_label, y_label)."""
    x = i.digits((first + rng.permutation(rows) + rng.uniform(0, 0.9, rows)) * x_unit, 3)
    theta = i.digits(rng.uniform([2, 0.5], [5, 0.9]) * [y_unit, y_unit / x_unit], 2)
    y = i.digits((1 + x / x_unit * 1.5 + rng.uniform(0, 3, rows)) * y_unit, 3)
    return x, y, theta, *LABELS[rng.integers(len(LABELS))]


def expect_fit(student, reference, x, y, theta, *labels):
    [want] = reference.plot_fit(x, y, theta, *labels)
    panels = student.plot_fit(x, y, theta, *labels)
    points, ends = want.marks, want.lines[0][[x.argmin(), x.argmax()]]
    marked = [panel for panel in panels if panel.has_marks(points)]
    if not marked:
        rule_out("fit-axes-swapped", any(panel.has_points(points[:, ::-1]) for panel in panels))
        rule_out("fit-points-joined", any(panel.has_points(points) for panel in panels))
    assert marked, "The plot should have a marker at each example (x, y)."
    both = [panel for panel in marked if panel.has_line(*ends)]
    if not both:
        rule_out("fit-drawn-apart", any(panel.has_line(*ends) for panel in panels))
        for mistake, (intercept, slope) in {
            "fit-no-intercept": (0, theta[1]),
            "fit-parameters-swapped": theta[::-1],
            "fit-own-line": np.polyfit(x, y, 1)[::-1],
        }.items():
            other = np.column_stack([ends[:, 0], intercept + slope * ends[:, 0]])
            rule_out(mistake, any(panel.has_line(*other) for panel in marked))
    assert both, "The plot should have the line of the given theta, across all the examples."
    assert any(panel.in_view(points) for panel in both), "The axes' limits hide some examples."


@check("plot_fit", points=4, examples=1)
@given(cases=i.each(scatter, [(5, 8, 1), (30, 130, 20_000), (7, 6, 1, -4)]))
def test_fit_shows_data_and_line(student, reference, cases):
    """The plot shows each example, and the line across them."""
    for case in cases:
        expect_fit(student, reference, *case)


@check("plot_fit", points=1, examples=1, edge=True)
@given(case=i.generators.map(lambda rng: scatter(rng, 4, 5, 1)))
def test_fit_labels(student, case):
    """The axes are labelled with x_label and y_label."""
    # Labels that nobody would have typed in.
    x_label, y_label = (f"{label} in {2000 + int(case[0][0])}" for label in case[3:])
    panels = student.plot_fit(*case[:3], x_label, y_label)
    assert any(
        x_label in panel.x_label.lower() and y_label in panel.y_label.lower() for panel in panels
    ), "Label the horizontal axis with x_label and the vertical with y_label, before any show()."


def expect_labels(panels):
    assert any(panel.x_label and panel.y_label for panel in panels), (
        "Give both axes a label, before any show()."
    )


def costs(rng, steps, start, rise):
    """They fall, and then rise."""
    step = np.arange(steps) / steps
    return i.digits(start * rng.uniform(1, 2) * (0.02**step + rise * step**4))


def readings(panel, steps, heights):
    """The points that would be right. Logarithms draw what a logarithmic axis does, if so named."""
    named = re.search(r"log|ln|lg|对数", f"{panel.y_label} {panel.title}".lower())
    logs = [log(heights) for log in (np.log, np.log10, np.log2) if named]
    return [np.column_stack([steps + first, up]) for up in (heights, *logs) for first in (0, 1)]


@check("plot_cost", points=3.5, examples=1)
@given(histories=i.each(costs, [(6, 30, 0.3), (110, 5e9, 0.3), (8, 0.01, 9)]))
def test_cost_shows_history(student, reference, histories):
    """The plot shows the cost at each step."""
    for history in histories:
        [want] = reference.plot_cost(history)
        panels = student.plot_cost(history)
        ways = [(panel, points) for panel in panels for points in readings(panel, *want.points.T)]
        right = [(panel, points) for panel, points in ways if panel.has_points(points)]
        if not right:
            swapped = any(panel.has_points(points[:, ::-1]) for panel, points in ways)
            rule_out("cost-axes-swapped", swapped)
        assert right, "The plot should show every cost, above the number of its step."
        assert any(panel.in_view(points) for panel, points in right), (
            "The axes' limits hide some of the costs."
        )


@check("plot_cost", points=0.5, edge=True)
def test_cost_labels(student):
    """Both axes have a label."""
    expect_labels(student.plot_cost(np.array([9.0, 4, 2, 1.5])))


def landscape(rng, across, up):
    """(X, y, theta0_values, theta1_values): a slanting valley, whose floor is off centre."""
    X = np.round(np.arange(5)[:, None] + rng.uniform(-1.2, -0.4, (5, 2)), 1)
    X[:, 0] = 1
    best = rng.uniform([-6, 2], [-3, 4]).round(1)
    y = np.round(X @ best + rng.uniform(0.5, 0.7) * np.array([1, -1, 0, -1, 1]), 1)
    theta0 = np.round(best[0]) - 9 + 0.5 * np.arange(across)
    theta1 = np.round(best[1]) - 6 + 0.25 * np.arange(up)
    return X, y, theta0, theta1


def level_test(reference, X, y, cell):
    """Tells whether J is the same all along a curve, as nearly as a grid with this cell can."""
    # J is quadratic, so its gradient at three points gives its whole shape.
    slope = reference.compute_gradient(X, y, np.zeros(2))
    curvature = np.array([reference.compute_gradient(X, y, unit) - slope for unit in np.eye(2)])
    # How far J can bend within one cell.
    bend = cell @ reference.compute_gradient(abs(X), 0 * y, cell) / 4

    def is_level(curve):
        around = curve + 0.2 * cell * np.array([[[-1, -1]], [[-1, 1]], [[1, -1]], [[1, 1]]])
        heights = np.vecdot(around, slope + around @ curvature / 2)
        return heights.min(axis=0).max() <= heights.max(axis=0).min() + bend

    return is_level


def expect_contours(student, reference, X, y, theta0, theta1):
    [want] = reference.plot_contours(X, y, theta0, theta1)
    cell = np.array([theta0[1] - theta0[0], theta1[1] - theta1[0]])
    is_level = level_test(reference, X, y, cell)
    panels = [panel for panel in student.plot_contours(X, y, theta0, theta1) if panel.levels]
    assert panels, "The plot should be flat, and have contours as contour or contourf draws them."
    # Asked for three levels, matplotlib may choose them so that only two can be seen.
    panels = [p for p in panels if p.levels >= 3 and p.levels_shown >= 2 and p.contours]
    assert panels, "Draw three or more contours. A level that J never reaches draws none."
    corners = np.transpose([want.x_view, want.y_view])
    low = corners[0]

    def level(change):
        """The panels whose contours are right once `change` has moved them."""
        return [
            panel
            for panel in panels
            if max(map(len, panel.contours)) > 10
            and all(is_level(change(curve)) for curve in panel.contours)
        ]

    if not (right := level(lambda curve: curve)):
        rule_out("contours-axes-swapped", level(lambda curve: curve[:, ::-1]))
        rule_out("contours-transposed", level(lambda c: low + ((c - low) / cell)[:, ::-1] * cell))
        rule_out("contours-no-coordinates", level(lambda curve: low + curve * cell))
        rule_out("contours-no-coordinates", level(lambda curve: low + curve[:, ::-1] * cell))
    assert right, "J should be the same all along each contour, over the given values of θ₀ and θ₁."

    def spans(panel):
        drawn = np.concatenate(panel.contours)
        inside = (drawn >= corners[0] - cell) & (drawn <= corners[1] + cell)
        return inside.all() and panel.in_view(corners)

    assert any(map(spans, right)), "The plot should span the given values."


@check("plot_contours", points=4, examples=1)
@given(cases=i.each(landscape, [(32, 32), (29, 36)]))
def test_contours_follow_cost(student, reference, cases):
    """Each contour joins points with the same cost."""
    for case in cases:
        expect_contours(student, reference, *case)


@check("plot_contours", points=1, edge=True)
def test_contours_labels(student):
    """Both axes have a label."""
    X, y, values = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([2.0, 4, 4]), np.arange(-4.0, 5)
    expect_labels(student.plot_contours(X, y, values, values))
