import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.checks import check, expect

rows = st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=30)
tables = rows.map(lambda pairs: np.array(pairs, float))


@check("mean_absolute_error", points=2)
def test_worked_example(student):
    """Misses of 1, 2 and 6 give an error of 3."""
    error = student.mean_absolute_error(np.array([2.0, 3, 9]), np.array([1.0, 5, 3]))
    expect(error, 3.0, "The error")


@check("mean_absolute_error", points=6)
@given(table=tables)
def test_any_data(student, reference, table):
    """The error is right for any number of examples."""
    predicted, actual = table.T
    want = reference.mean_absolute_error(predicted, actual)
    expect(student.mean_absolute_error(predicted, actual), want, "The error")
