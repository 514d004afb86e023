"""The comparator's laws: right values agree in any container, and one wrong element is enough."""

from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.checks import OneOf, agrees, expect, expect_equal
from autograder.checks.compare import equals
from autograder.checks.failure import CheckFailed

few = settings(max_examples=60)
sizes = st.floats(1e-3, 1e12) | st.floats(-1e12, -1e-3)
vectors = st.lists(sizes, min_size=1, max_size=5)
CONTAINERS = [list, tuple, np.array, pd.Series, np.vstack, np.atleast_2d, lambda v: [v]]
containers = st.sampled_from(CONTAINERS)
places = st.integers(0, 4)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.complex_numbers()
data = st.recursive(
    scalars | st.text(max_size=2) | st.frozensets(st.integers(0, 3)) | vectors.map(np.array),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(tuple)
        | st.dictionaries(st.sampled_from("ab"), inner)
    ),
    max_leaves=4,
)


def changed(values, place, change):
    place %= len(values)
    return [change(value) if n == place else value for n, value in enumerate(values)]


@few
@given(vectors, containers, st.floats(-9e-7, 9e-7))
def test_rounding_and_containers_do_not_matter(want, container, error):
    assert agrees(container([value * (1 + error) for value in want]), np.array(want))


@few
@given(vectors, containers, places, st.sampled_from([1 + 2e-6, 1 - 2e-6, -1, 0, 1j, nan, inf]))
def test_one_wrong_element_is_enough_whatever_the_others_are(want, container, place, factor):
    got = changed(want, place, lambda value: value * factor)
    assert not agrees(container(got), np.array(want))
    assert not equals(got, want)


@few
@given(vectors, containers)
def test_nothing_is_broadcast(want, container):
    assert not agrees(container(want * 2), np.array(want))
    assert not agrees(container([want[0]] * 2), want[0])
    assert not agrees(want[0], np.array([want[0]] * 2))


@pytest.mark.parametrize("wrap", [float, np.float64, lambda v: [1.0, v], lambda v: np.full(2, v)])
def test_nan_and_each_infinity_match_only_themselves(wrap):
    special = [inf, -inf, nan, 1e308, 0.0]
    for compare in (agrees, equals, lambda got, want: agrees(got, want, atol=1e300)):
        table = [[compare(wrap(got), wrap(want)) for got in special] for want in special]
        assert table == np.eye(5, dtype=bool).tolist()


def test_a_large_element_excuses_no_small_one():
    assert not agrees([3e8, -50], [3e8, 50])
    assert not agrees(np.array([3e8, 50.01]), np.array([3e8, 50]))


@few
@given(st.floats(-9, 9), st.floats(1e-3, 9), containers)
def test_atol_is_the_allowance(want, atol, container):
    assert agrees(container([want + 0.9 * atol]), want, atol=atol)
    assert not agrees(container([want + 1.1 * atol]), want, atol=atol)


def test_zero_allows_rounding_at_the_inputs_scale():
    assert agrees(1e-12, 0.0) and agrees(1e-6, 0.0, scale=1e6)
    assert not agrees(1e-6, 0.0) and not agrees(1e-12, 0.0, atol=0)


@few
@given(st.integers(-(10**400), 10**400) | st.integers(2**53, 2**62), st.sampled_from([-1, 1]))
def test_whole_numbers_of_any_size_are_exact(number, step):
    for compare in (agrees, equals):
        for wrap in (int, lambda n: [0, n], lambda n: {"n": n}, lambda n: np.array([n])):
            assert compare(wrap(number), wrap(number))
            assert not compare(wrap(number + step), wrap(number))


@settings(max_examples=150)
@given(data, data)
def test_any_two_values_get_a_verdict_and_a_message(got, want):
    assert agrees(want, want) and equals(want, want)
    assert agrees(got, OneOf(want, got)) and equals(got, OneOf(want, got))
    for compare, demand in ((agrees, expect), (equals, expect_equal)):
        if compare(got, want):
            demand(got, want)
        else:
            with pytest.raises(CheckFailed):
                demand(got, want)


TABLE = pd.DataFrame({"a": [1.0, nan], "b": ["x", "y"]})


@pytest.mark.parametrize(
    ("got", "want"),
    [
        ((n for n in "ab"), (n for n in "cd")),
        (object(), object()),
        (1 + 2j, 1 - 2j),
        (1 + 2j, 1.0),
        ("x" * 5000 + "a", "x" * 5000 + "b"),
        ("1", 1),
        (None, nan),
        (None, []),
        ({"a": 1}, {"a": 1, "b": 2}),
        ({1: 0}, {"1": 0}),
        (np.ones((2, 3)), np.ones((3, 2))),
        (np.ma.array([1.0, 2], mask=[0, 1]), np.array([1.0, 2])),
        (TABLE.rename(columns=str.upper), TABLE),
        (TABLE[["b", "a"]], TABLE),
        (TABLE.set_axis([1, 0]), TABLE),
        (TABLE.fillna(0), TABLE),
        (TABLE.to_numpy(), TABLE),
    ],
    ids=lambda value: type(value).__name__,
)
def test_different_values_differ(got, want):
    assert not agrees(got, want) and not equals(got, want)


@pytest.mark.parametrize(("got", "want"), [((1, 2), [1, 2]), (True, 1), ([[1, 2]], [1, 2])])
def test_only_equals_looks_at_types_and_nesting(got, want):
    assert agrees(got, want) and not equals(got, want)
