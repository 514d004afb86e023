import numpy as np
import problems as p
from hypothesis import example, given

from autograder.checks import OneOf, agrees, check, expect, expect_unchanged, note

X3, Y3 = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([2.0, 3, 2])
START = np.array([1.0, 2])
TWO_STEPS, NO_STEPS = (X3, Y3, START, 0.3, 2), (X3, Y3, START, 0.3, 0)
# The usual start; a start at which nothing is left to learn; a learning rate that overshoots.
EXTREMES = [
    (X3, Y3, 0 * START, 0.1, 3),
    (X3, X3 @ START, START, 0.1, 3),
    (X3, Y3, START, 2.0, 6),
    NO_STEPS,
]

small = p.descents(p.SMALL, p.SMALL, p.SMALL, steps=(1, 4))
shapes = p.descents(
    p.ONE_ROW, p.MORE_FEATURES_THAN_ROWS, *p.SHAPES, p.OVER_A_THOUSAND_ROWS, steps=(2, 3)
)
scales = p.descents(*p.SCALES)
long = p.long_descents()


def expect_thetas(student, reference, descents):
    for descent in descents:
        want = reference.gradient_descent(*descent).theta
        expect(student.gradient_descent(*descent).theta, want, "theta", scale=abs(descent[2]).max())


def expect_histories(student, reference, descents):
    """The cost may be noted after each step, before each, or at the start and after each."""
    for descent in descents:
        X, y, theta = descent[:3]
        end, after = reference.gradient_descent(*descent)
        every = np.append(reference.compute_cost(X, y, theta), after)
        want, scale = OneOf(after, every[:-1], every), p.size_of(X, y, theta) ** 2
        result = student.gradient_descent(*descent)
        history = result.raw("cost_history")
        if agrees(history, want, scale=scale):
            continue
        # With a wrong theta the part has failed already, and one entry settles the partial credit.
        spots = (0, 1, -1) if agrees(result.raw("theta"), end, scale=abs(theta).max()) else (-1,)
        if not holds_own_costs(student, history, spots, *descent):
            expect(
                student.gradient_descent(*descent).cost_history, want, "cost_history", scale=scale
            )


def holds_own_costs(student, history, spots, X, y, theta, alpha, steps):
    """A wrong compute_cost is charged in its own part, and not again in the history."""
    uses_cost = "compute_cost" in student.gradient_descent.uses
    if not uses_cost or not isinstance(history, list | np.ndarray):
        return False
    if isinstance(history, np.ndarray) and history.size <= steps + 1:
        history = history.reshape(-1)

    def is_own_cost(entry, step):
        reached = student.gradient_descent(X, y, theta, alpha, step).theta if step else theta
        cost = student.compute_cost.raw(X, y, reached)
        # An array of floats stores None as NaN.
        return agrees(entry, OneOf(cost, np.nan) if cost is None else cost)

    spots = sorted({spot % len(history) for spot in spots}) if len(history) else []
    first_steps = {steps: (1, 0), steps + 1: (0,)}.get(len(history), ())
    return any(all(is_own_cost(history[i], i + first) for i in spots) for first in first_steps)


@check("gradient_descent", points=2)
def test_descent_worked_example(student):
    """On three rows, one step reaches (0.2, 0), and a second reaches (0.84, 1.28)."""
    expect(student.gradient_descent(X3, Y3, START, 0.3, 1).theta, [0.2, 0.0], "theta")
    expect(student.gradient_descent(*TWO_STEPS).theta, [0.84, 1.28], "theta")


@check("gradient_descent", points=3, examples=2)
@given(descents=small)
def test_descent_small(student, reference, descents):
    """theta is right after a few steps on small data sets."""
    expect_thetas(student, reference, descents)


@check("gradient_descent", points=3, examples=1)
@given(descents=shapes)
def test_descent_shapes(student, reference, descents):
    """theta is right for any number of rows and features."""
    expect_thetas(student, reference, descents)


@check("gradient_descent", points=2, examples=1)
@given(descents=scales)
@example(descents=EXTREMES)
def test_descent_scales(student, reference, descents):
    """theta is right for any start, learning rate and scale, and after no steps at all."""
    expect_thetas(student, reference, descents)


@check("gradient_descent", points=2, examples=1)
@given(descents=long)
def test_descent_long(student, reference, descents):
    """theta is right after many steps."""
    expect_thetas(student, reference, descents)


@check("gradient_descent", points=2, examples=2)
@given(descents=small)
@example(descents=[TWO_STEPS, *EXTREMES])
def test_history_small(student, reference, descents):
    """cost_history holds the cost at each step."""
    expect_histories(student, reference, descents)


@check("gradient_descent", points=1, examples=1)
@given(descents=shapes)
def test_history_shapes(student, reference, descents):
    """cost_history is right for any number of rows and features."""
    expect_histories(student, reference, descents)


@check("gradient_descent", points=1, examples=1)
@given(descents=scales)
def test_history_scales(student, reference, descents):
    """cost_history is right for very small and very large values."""
    expect_histories(student, reference, descents)


@check("gradient_descent", points=1, examples=1)
@given(descents=long)
def test_history_long(student, reference, descents):
    """cost_history has an entry for every one of many steps."""
    expect_histories(student, reference, descents)


@check("gradient_descent", points=1, examples=1)
@given(descents=p.descents(p.SMALL))
def test_descent_resumes(student, descents):
    """One step, and then the rest from there, end where all the steps at once do."""
    for X, y, theta, alpha, steps in descents:
        at_once = student.gradient_descent(X, y, theta, alpha, steps).theta
        after_one = student.gradient_descent(X, y, theta, alpha, 1).theta
        expect(student.gradient_descent(X, y, after_one, alpha, steps - 1).theta, at_once, "theta")


@check("gradient_descent", points=1, examples=1)
@given(descents=p.descents(p.SMALL))
def test_descent_second_call(student, reference, descents):
    """theta follows a change in any one argument."""
    for X, y, theta, alpha, steps in descents:
        changed = [(X, y + 1, theta, alpha), (X, y, -theta, alpha), (X, y, theta, alpha / 2)]
        changed = [(X, y, theta, alpha), *changed, (X[::-1], y, theta, alpha)]
        expect_thetas(student, reference, [(*arguments, steps) for arguments in changed])


@check("gradient_descent", points=4, examples=1, edge=True)
@given(descents=p.descents(p.SMALL, p.SEVERAL_FEATURES))
def test_descent_leaves_arguments(student, descents):
    """The arguments are left unchanged."""
    for descent in descents:
        expect_unchanged(student.gradient_descent, *descent)


@note("gradient_descent")
def test_descent_integers(student):
    """Not graded: it goes wrong if theta is an array of integers. Convert it to floats first."""
    expect(student.gradient_descent(X3, Y3, START.astype(int), 0.3, 2).theta, [0.84, 1.28])
