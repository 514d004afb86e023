"""Laws that spell out a formula, and so stay with the staff."""

import inputs as i
import numpy as np
from hypothesis import given

from autograder.checks import check, expect


@check("compute_gradient", points=2, examples=1)
@given(problems=i.each(i.problem, [(4, 2), (20, 5)]))
def test_gradient_matches_finite_differences(student, problems):
    """Each slope is how fast the cost changes when that parameter is nudged."""
    for X, y, theta in problems:
        # J is quadratic, so a central difference is exact however large the nudge.
        nudges = np.eye(len(theta))
        up, down = (np.mean(((theta + n) @ X.T - y) ** 2, axis=1) / 2 for n in (nudges, -nudges))
        gradient = student.compute_gradient(X, y, theta)
        expect(gradient, (up - down) / 2, "The gradient", scale=up.max())
