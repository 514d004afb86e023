from hypothesis import given
from hypothesis import strategies as st

from autograder.checks import check, expect_equal

numbers = st.integers(-9, 9)
lists = st.lists(numbers, max_size=12)
with_counts = lists.flatmap(lambda items: st.tuples(st.just(items), st.integers(0, len(items))))


@check("search", points=4, examples=20)
@given(x=numbers, seq=lists.map(sorted))
def test_search(student, reference, x, seq):
    """It finds the place of x."""
    expect_equal(student.search(x, seq), reference.search(x, seq))


@check("remove_extras", points=4, examples=20)
@given(items=lists)
def test_remove_extras(student, reference, items):
    """The first of each item is kept."""
    expect_equal(student.remove_extras(items), reference.remove_extras(items))


@check("top_k", points=4, examples=20)
@given(case=with_counts)
def test_top_k(student, reference, case):
    """The k largest come in descending order."""
    expect_equal(student.top_k(*case), reference.top_k(*case))


@check("running_total", points=4, examples=20)
@given(items=lists)
def test_running_total(student, reference, items):
    """Each item is the sum so far."""
    expect_equal(student.running_total(items), reference.running_total(items))


@check("second_largest", points=4, examples=20)
@given(items=lists)
def test_second_largest(student, reference, items):
    """It is the second largest distinct value."""
    expect_equal(student.second_largest(items), reference.second_largest(items))
