import cases
import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.checks import check, expect


def outcomes(hits, false_alarms, misses, rest, rng=None):
    """(y, predicted), with so many examples of each kind."""
    pairs = np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], [hits, false_alarms, misses, rest], axis=0)
    return tuple((rng.permutation(pairs) if rng else pairs).T.copy())


counts = st.integers(1, 4)


@check("precision_recall", points=8, examples=5)
@given(case=st.builds(outcomes, counts, counts, counts, counts, cases.generators))
@example(case=outcomes(hits=2, false_alarms=1, misses=5, rest=3))
@example(case=outcomes(hits=0, false_alarms=1, misses=2, rest=1))
@example(case=outcomes(hits=1, false_alarms=0, misses=0, rest=0))
def test_precision_and_recall(student, reference, case):
    """Precision and recall are the hits' shares of the predicted ones and of the true ones."""
    got, want = student.precision_recall(*case), reference.precision_recall(*case)
    expect(got.precision, want.precision, "The precision", scale=1)
    expect(got.recall, want.recall, "The recall", scale=1)


@check("precision_recall", points=2, edge=True, mistake="shares-zero-over-zero")
def test_nothing_to_share(student):
    """With no predicted ones, or no true ones, both shares are 0."""
    for false_alarms, misses in [(0, 2), (2, 0), (0, 0)]:
        got = student.precision_recall(*outcomes(0, false_alarms, misses, rest=1))
        expect(got.precision, 0.0, "The precision", scale=1)
        expect(got.recall, 0.0, "The recall", scale=1)


@check("missed_by_size", points=5)
def test_missed_by_size(student, reference):
    """missed_by_size counts the malignant tumours that the old rule calls benign."""
    expect(student.missed_by_size, reference.missed_by_size, "The count")
