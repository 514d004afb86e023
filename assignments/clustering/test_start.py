import math

import tables
from hypothesis import example, given
from numpy.random import default_rng

from autograder.checks import check, expect_equal, expect_unchanged, rule_out

MANY = tables.fixed(tables.make_points, 20, 2)


def rows(array):
    return frozenset(map(tuple, array.tolist()))


@check("random_start", points=5, examples=3)
@given(X=tables.drawn(tables.make_points, (5, 8), (2, 4)), seed=tables.seeds)
@example(X=MANY[:4], seed=0)
@example(X=MANY, seed=0)
def test_different_rows_of_x(student, X, seed):
    """The start is k different rows of X."""
    for k in (2, 1, len(X)):
        start = student.random_start(X, k, default_rng(seed))
        rule_out("start-gives-positions", start.size == k and set(start.flat) <= set(range(len(X))))
        expect_equal(start.shape, (k, X.shape[1]), "The shape of the start")
        rule_out("start-not-rows", not rows(start) <= rows(X))
        rule_out("start-repeats-rows", len(rows(start)) < k)


@check("random_start", points=4)
def test_chance_comes_from_rng(student):
    """The same seed gives the same rows, and other seeds give every other choice."""
    first, second = (student.random_start(MANY, 10, default_rng(3)) for _ in range(2))
    rule_out("start-other-chance", first.tolist() != second.tolist())
    # A fair pick misses one of the six pairs in all these tries about 3 times in a million.
    pairs = {rows(student.random_start(MANY[:4], 2, default_rng(seed))) for seed in range(80)}
    rule_out("start-always-same", len(pairs) == 1)
    rule_out("start-some-never-picked", len(pairs) < math.comb(4, 2))


@check("random_start", points=1, edge=True)
def test_start_leaves_x(student):
    """X is left unchanged."""
    expect_unchanged(student.random_start, MANY, 3, default_rng(0))
