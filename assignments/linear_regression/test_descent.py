import numpy as np
import problems as p
from hypothesis import example, given

from autograder.checks import OneOf, check, expect, expect_unchanged, note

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
    for descent in descents:
        expect_history(student.gradient_descent(*descent), reference, descent)


def expect_history(result, reference, descent):
    """The cost may be noted after each step, before each, or at the start and after each."""
    after = reference.gradient_descent(*descent).cost_history
    every = np.append(reference.compute_cost(*descent[:3]), after)
    scale = p.size_of(*descent[:3]) ** 2
    expect(result.cost_history, OneOf(after, every[:-1], every), "cost_history", scale=scale)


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
    """theta and cost_history are right after many steps."""
    *shorter, (X, y, theta, alpha, steps) = descents
    expect_thetas(student, reference, shorter)
    # Beyond 1,500, which is the number of steps in the course's own example.
    longest = X, y, theta, alpha, steps + 500
    result = student.gradient_descent(*longest)
    expect(result.theta, reference.gradient_descent(*longest).theta, "theta")
    expect_history(result, reference, longest)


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
    expect_histories(student, reference, descents[:-1])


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
    """Tip: it goes wrong if theta is an array of integers. Convert it to floats first."""
    expect(student.gradient_descent(X3, Y3, START.astype(int), 0.3, 2).theta, [0.84, 1.28])
