"""Adds tiny lists to a check's examples, since a failure on [3, 3, 3] teaches more than a long one.

At home there is no reference to shrink a failure against, so Hypothesis shrinks beforehand.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle
from typing import Any

from autograder.values import codec

MAX_ADDED = 40
_MAX_ITEMS = 4

Arguments = dict[str, Any]
# Has Hypothesis give examples to a function, and shrink one on which that raises.
Search = Callable[[Callable[[Arguments], None]], None]

# On its way to the least list that is so, Hypothesis tries many others that are nearly so.
_GOALS: tuple[Callable[[list[Any]], bool], ...] = (
    lambda items: len(items) >= 3,
    lambda items: len(set(items)) >= 3,
    lambda items: len(set(items)) >= 2 and len(items) >= _MAX_ITEMS,
    lambda items: len({i for i in items if not isinstance(i, str) and i < 0}) >= 2,
    lambda items: len(set(items) - {0}) >= 3,
)


class _Reached(Exception):
    """Makes Hypothesis shrink the example."""


def have_long_lists(examples: list[bytes]) -> bool:
    """Whether they are plain Python data, and some hold a list that is not tiny."""
    values = [list(codec.decode_trusted(example).values()) for example in examples]
    is_plain = all(type(leaf) in (int, float, str, bool) for leaf in _leaves(values))
    return is_plain and any(len(_listed(each)) > _MAX_ITEMS for each in values)


def small_examples(search: Search) -> list[bytes]:
    """One for each order in which a few items can stand, the shortest first."""
    found: dict[object, tuple[int, bytes]] = {}

    def visit(arguments: Arguments) -> None:
        values = list(arguments.values())
        items = _listed(values)
        if len(items) <= _MAX_ITEMS:
            example, order = (len(items), codec.encode(arguments)), _order(values)
            found[order] = min(example, found.get(order, example), key=lambda e: len(e[1]))
        # The other numbers are often counts or positions, which would shrink to nothing.
        others = [n for n in _leaves(_without_lists(values)) if type(n) is int]
        if goal(items) and all(abs(number) >= least for number in others):
            raise _Reached

    for goal, least in zip(_GOALS, cycle((2, 0))):  # noqa: B007
        with suppress(_Reached):
            search(visit)
    by_length = [[e for n, e in found.values() if n == length] for length in range(_MAX_ITEMS + 1)]
    return [example for alike in by_length for example in alike[: MAX_ADDED // 3]][:MAX_ADDED]


def _leaves(value: Any) -> Iterator[Any]:
    if type(value) in (list, tuple):
        yield from (leaf for item in value for leaf in _leaves(item))
    else:
        yield value


def _listed(values: Any) -> list[Any]:
    """What the lists among these values hold."""
    return [
        leaf
        for value in values
        if type(value) in (list, tuple)
        for leaf in (_leaves(value) if type(value) is list else _listed(value))
    ]


def _without_lists(values: Any) -> list[Any]:
    return [_without_lists(v) if type(v) is tuple else v for v in values if type(v) is not list]


def _order(values: list[Any]) -> tuple[int, ...]:
    """The rank of each leaf among the others and zero."""
    keys = [(isinstance(leaf, str), leaf) for leaf in (0, *_leaves(values))]
    return tuple(sum(other < key for other in set(keys)) for key in keys)
