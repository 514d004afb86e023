import inputs as i
import numpy as np
from hypothesis import example, given

from autograder.checks import OneOf, check, expect, expect_equal, expect_unchanged, rule_out

# (rows, features, alpha, tolerance, max_iters, size of the targets)
CONVERGING = [(4, 1, 0.4, 0.1, 50), (5, 2, 0.3, 0.01, 50), (6, 3, 0.5, 1e-5, 60)]
CONVERGING += [(5, 1, 0.2, 0.5, 40), (4, 2, 0.4, 300, 50, 100), (4, 1, 0.4, 1e-8, 50, 0.01)]
CUT_SHORT = [(3, 1, 0.1, 1e-3, 1), (4, 2, 0.1, 1e-3, 3), (5, 1, 0.05, 1e-4, 12)]
AT_ONCE = [(4, 1, 4.0, 0.01, 5), (4, 2, 0.2, 900, 9)]
LARGE = [(60, 8, 0.3, 1e-3, 80), (3, 1, 0.002, 1e-9, 1010)]
WORKED = (np.array([[1.0, -1], [1, 1]]), np.array([2.0, 6]), np.zeros(2), 0.5, 0.5, 10)

# (steps, floor, a falling series, a rising series, tolerance)
NONE = (0, 1)
EVERYDAY = [
    (5, 2, (40, 0.8), NONE, 0.01),
    (12, 2, (40, 0.2), NONE, 0.01),
    (4, 2, NONE, (3, 2.5), 0.01),
    (2, 1, (9, 0.5), NONE, 0.1),
    (2, 1, NONE, (1, 1.5), 0.1),
]
SUBTLE = [
    (6, 2e9, (10, 0.9), NONE, 0.1),  # as large as for house prices, and falling by a tiny share
    (8, 1e-4, (1e-3, 0.7), NONE, 1e-6),  # small, and still falling
    (7, 1e-3, (4, 0.3), NONE, 0.05),  # settled, within a wide tolerance
    (9, 3, (90, 0.1), (1e-4, 1.2), 1e-3),  # settled, but for a slight rise
    (8, 2, (90, 0.2), (0.1, 1.6), 0.01),  # down at first, and then up
    (4, 2, (8, 0.01), NONE, 0.01),  # settled in the very last step
]
# Whatever happened earlier, the last step decides.
BUMPY = [(np.array([5.0, 30, 12, 7]), 0.1), (np.array([9.0, 4, 4, 6, 2.01, 2]), 0.1)]
WORDS = [
    (np.array([9.0, 4, 2]), 0.1),
    (np.array([9.0, 2.01, 2]), 0.1),
    (np.array([9.0, 20, 70]), 0.1),
]


def expect_descents(student, reference, descents, history=False):
    for descent in descents:
        theta, costs = reference.descend(*descent)
        found = student.descend(*descent)
        expect(found.theta, theta, "theta", scale=abs(descent[2]).max())
        if history:
            expect(found.cost_history, conventions(costs), "cost_history", scale=costs[0])


def conventions(costs):
    return OneOf(costs, costs[1:], costs[:-1])


@check("descend", points=3, examples=1)
@given(descents=i.each(i.descent, CONVERGING))
@example(descents=[WORKED])
def test_descend_stops(student, reference, descents):
    """It stops after the first step that gains less than the tolerance."""
    expect_descents(student, reference, descents)


@check("descend", points=2, examples=1)
@given(descents=i.each(i.descent, CUT_SHORT + AT_ONCE))
def test_descend_stops_early(student, reference, descents):
    """It also stops after max_iters steps, and as soon as the cost rises."""
    expect_descents(student, reference, descents)


@check("descend", points=1, examples=1)
@given(descents=i.each(i.descent, LARGE))
def test_descend_large(student, reference, descents):
    """It is right with many features, and after many steps."""
    expect_descents(student, reference, descents, history=True)


@check("descend", points=2, examples=1)
@given(descents=i.each(i.descent, CONVERGING + CUT_SHORT + AT_ONCE))
@example(descents=[WORKED])
def test_descend_history(student, reference, descents):
    """cost_history holds the costs of just the steps that were taken."""
    expect_descents(student, reference, descents, history=True)


@check("descend", points=2, examples=1, edge=True)
@given(descents=i.each(i.descent, CONVERGING[:2]))
def test_descend_leaves_arguments(student, descents):
    """The arguments are left unchanged."""
    for descent in descents:
        expect_unchanged(student.descend, *descent)


def verdict_on(student, cost_history, tolerance):
    return student.judge_history(cost_history, tolerance).strip().lower()


def expect_verdicts(student, reference, histories):
    for history in histories:
        verdict = verdict_on(student, *history)
        expect_equal(verdict, reference.judge_history(*history), "The verdict")


@check("judge_history", points=4, examples=1)
@given(histories=i.each(i.history, EVERYDAY))
@example(histories=WORDS)
def test_history_everyday(student, reference, histories):
    """It tells a slow, a converged and a diverging run apart."""
    expect_verdicts(student, reference, histories)


@check("judge_history", points=1.5, examples=1)
@given(histories=i.each(i.history, SUBTLE))
def test_history_subtle(student, reference, histories):
    """It goes by the last step and the tolerance, whatever the size of the cost."""
    expect_verdicts(student, reference, histories + BUMPY)


@check("judge_history", points=1, examples=1)
@given(start=i.generators.map(lambda rng: float(rng.integers(2, 99))))
def test_history_overflow(student, reference, start):
    """A cost that has overflowed to inf or nan is diverging."""
    # This keeps a function that always says "diverging" from earning anything.
    expect_verdicts(student, reference, [(np.array([start, 1]), 0.01)])
    for end in [[1e200, np.inf], [1e200, np.inf, np.inf], [1e200, np.inf, np.nan], [1, np.nan]]:
        history = np.array([start, *end]), 0.01
        rule_out("history-overflow-missed", verdict_on(student, *history) in ("slow", "converged"))
        expect_verdicts(student, reference, [history])


@check("judge_history", points=0.5)
def test_history_ties(student):
    """A change of exactly the tolerance is not converged, and no change at all is."""
    # Halves and quarters, which no arithmetic rounds.
    for last, want in [(4, "converged"), (3.5, "slow"), (4.5, "diverging")]:
        verdict = verdict_on(student, np.array([4.25, 4, last]), 0.5)
        rule_out("history-tie", verdict == "converged" != want)
        expect_equal(verdict, want, "The verdict")
