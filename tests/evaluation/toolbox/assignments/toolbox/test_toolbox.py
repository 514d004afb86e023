import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checks import check, expect, expect_equal

digits = st.lists(st.integers(-9, 9), min_size=4, max_size=8, unique=True)


@check("sigmoid", points=5, examples=4)
@given(z=digits)
def test_sigmoid(student, reference, z):
    """It is right for any z."""
    np.testing.assert_allclose(student.sigmoid(np.array(z)), reference.sigmoid(np.array(z)))


@check("probability", points=10, examples=4)
@given(x=digits)
def test_probability(student, reference, x):
    """It is right for any example."""
    assert student.probability(x, weight=0.1) == pytest.approx(reference.probability(x, weight=0.1))


@check("factorial", points=4)
@pytest.mark.parametrize("n", [0, 5, 18, 30])
def test_factorial(student, reference, n):
    """It is exact."""
    expect_equal(student.factorial(n), reference.factorial(n))


@check("factorial", points=1, edge=True)
def test_factorial_of_negative(student):
    """A negative number is refused."""
    with pytest.raises(ValueError, match="negative"):
        student.factorial(-1)


@check("top_k", points=5, examples=4)
@given(items=digits)
def test_top_k(student, reference, items):
    """The largest come first."""
    assert student.top_k(items, k=3) == reference.top_k(items, k=3)


@check("collect", points=5)
@pytest.mark.parametrize(("item", "want"), [(1, [1]), (1, [1]), ("a", ["a"])])
def test_collect(student, item, want):
    """Each call starts a new list."""
    assert student.collect(item) == want


@check("squares", points=5, examples=4)
@given(n=st.integers(2, 9))
def test_squares(student, reference, n):
    """It yields the squares one at a time."""
    assert next(student.squares(n)) == 0
    expect_equal(list(student.squares(n)), list(reference.squares(n)))


@check("slope", points=5, examples=4)
@given(x=st.integers(1, 9))
def test_slope(student, x):
    """The slope of x² is 2x."""
    expect(student.slope(lambda t: t**2, float(x)), 2.0 * x, rtol=1e-4)


@check("totals", points=5, examples=4)
@given(sales=digits)
def test_totals(student, reference, sales):
    """Each region has its sum."""
    table = pd.DataFrame({"region": np.resize(["b", "a", "c"], len(sales)), "sales": sales})
    pd.testing.assert_frame_equal(student.totals(table), reference.totals(table))


@check("halves", points=1, examples=4)
@given(items=digits)
def test_two_halves(student, items):
    """There are two halves."""
    assert len(student.halves(items, np.random.default_rng(1))) == 2


@check("halves", points=4, examples=4)
@given(items=digits, seed=st.integers(0, 99))
def test_halves_hold_everything(student, items, seed):
    """Together they hold each item once, and neither is much the longer."""
    first, second = student.halves(items, np.random.default_rng(seed))
    assert sorted([*first, *second]) == sorted(items), "Some item is lost, or there twice."
    assert abs(len(first) - len(second)) <= 1


@check("reverse", points=5, examples=4)
@given(items=digits)
def test_reverse(student, items):
    """The list itself is turned round."""
    want = items[::-1]
    student.reverse(items)
    expect_equal(items, want, "The list")


@check("root", points=5, examples=4)
@given(x=st.integers(-99, -2))
def test_root(student, reference, x):
    """It is imaginary."""
    expect(student.root(x), reference.root(x))


@check("repeat", points=5, examples=4)
@given(word=st.text("abc", min_size=2, max_size=4))
def test_repeat(student, reference, word):
    """It is right to the last letter."""
    expect_equal(student.repeat(word, 3000), reference.repeat(word, 3000))


@check("bounds", points=5, examples=4)
@given(items=digits)
def test_bounds(student, reference, items):
    """It is a tuple."""
    expect_equal(student.bounds(items), reference.bounds(items))


@check("ranked", points=5, examples=4)
@given(sales=digits)
def test_ranked(student, reference, sales):
    """The rows keep their labels."""
    table = pd.DataFrame({"sales": sales, "tax": 0.5})
    expect_equal(student.ranked(table), reference.ranked(table))


@check("Scaler", points=10, examples=4)
@given(values=digits)
def test_scaler(student, reference, values):
    """It learns the mean, and takes it off."""
    scaler, X = student.Scaler(), np.array(values, float)
    assert scaler.fit(X) is scaler and isinstance(scaler, student.Scaler)
    right = reference.Scaler().fit(X)
    assert abs(scaler.mean_ - right.mean_) < 1e-9
    expect(scaler.transform(X + 1), right.transform(X + 1))
    assert len(scaler) == len(X)


@check("top_region", points=5)
def test_top_region(student, reference):
    """It is the region that sold most."""
    assert student.top_region == reference.top_region
