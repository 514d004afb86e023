"""Says what a function's wrong results on the probes have in common."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from autograder.checks.compare import agrees
from autograder.checks.numeric import numbers
from autograder.language import N_, phrase

# Fewer inputs than this may agree by chance.
_CONVINCING = 3
_CLOSE = 1e-6


class Probe(NamedTuple):
    """One call. `got` is `RAISED` if it did not return."""

    arguments: dict[str, Any]
    got: Any
    want: Any
    is_right: bool


RAISED = object()


def pattern(probes: Sequence[Probe], what: str) -> str:
    """A sentence that is true of all these calls, or nothing. `what` names the result."""
    wrong = [probe for probe in probes if not probe.is_right]
    if not wrong:
        return ""
    found = (*_alike_everywhere(probes, wrong, what), *_by_input(probes, what))
    if not found:
        return ""
    return phrase("On {count} small inputs: {finding}", count=len(probes), finding=found[0])


def _alike_everywhere(probes: Sequence[Probe], wrong: list[Probe], what: str) -> Iterator[str]:
    if all(p.got is None for p in wrong) and len(wrong) < len(probes):
        yield phrase("{what} is None for some, and right for the others.", what=what)
    pairs = [(_array(probe.got), _array(probe.want)) for probe in wrong]
    if len(wrong) < _CONVINCING or any(got is None or want is None for got, want in pairs):
        return
    with np.errstate(all="ignore"):
        for sentence, relation in _RELATIONS.items():
            if all(relation(got, want) for got, want in pairs):
                yield phrase(sentence, what=what)
        if all(got.shape == want.shape for got, want in pairs):
            yield from _factors(wrong, pairs, what)
            starts = {int(np.isclose(g, w, _CLOSE).argmin()) for g, w in pairs if g.ndim == 1}
            if len(starts) == 1 and all(got.ndim == 1 for got, _ in pairs) and min(starts):
                text = N_("{what} is right up to item {count}, and wrong from the next item on.")
                if all(not np.isclose(g, w, _CLOSE)[min(starts) :].any() for g, w in pairs):
                    yield phrase(text, what=what, count=min(starts))


def _array(value: Any) -> Any:
    array = numbers(value)
    return np.atleast_1d(array) if array is not None and array.dtype == float else None


def _same(got: np.ndarray, want: np.ndarray) -> bool:
    return got.shape == want.shape and agrees(got, want)


_RELATIONS: dict[str, Callable[[np.ndarray, np.ndarray], bool]] = {
    N_("where {what} is wrong, it has the opposite sign."): lambda g, w: _same(g, -w),
    N_("where {what} is wrong, its rows and columns are swapped."): lambda g, w: _same(g, w.T),
    N_("where {what} is wrong, it is in reverse order."): lambda g, w: _same(g, w[::-1]),
    N_("where {what} is wrong, its last item is missing."): lambda g, w: _same(g, w[:-1]),
    N_("where {what} is wrong, its first item is missing."): lambda g, w: _same(g, w[1:]),
    N_("where {what} is wrong, it has an extra item at the end."): lambda g, w: _same(g[:-1], w),
    N_("where {what} is wrong, it has an extra item at the start."): lambda g, w: _same(g[1:], w),
    N_("where {what} is wrong, it has the right items in another order."): lambda g, w: (
        g.ndim == w.ndim == 1 and _same(np.sort(g), np.sort(w))
    ),
    N_("where {what} is wrong, it is the square of the right one."): lambda g, w: _same(g, w**2),
    N_("where {what} is wrong, it is the root of the right one."): lambda g, w: _same(g**2, w),
}


def _factors(wrong: list[Probe], pairs: list[tuple[Any, Any]], what: str) -> Iterator[str]:
    """A factor or a difference that is the same throughout, or follows an argument's length."""
    if len({want.tobytes() for _, want in pairs}) < 2:
        return
    ratios = np.array([(got * want).sum() / (want * want).sum() for got, want in pairs])
    is_multiple = all(_same(g, r * w) for r, (g, w) in zip(ratios, pairs, strict=True))
    factors = {"": np.ones(len(wrong))}
    for name in wrong[0].arguments:
        lengths = np.array([_length(probe.arguments.get(name)) or 0 for probe in wrong], float)
        factors |= {f" × len({name})": lengths, f" / len({name})": 1 / lengths}
    for words, lengths in factors.items() if is_multiple and np.isfinite(ratios).all() else ():
        rest = ratios / lengths
        if rest[0] and np.isfinite(rest).all() and np.allclose(rest, rest[0], _CLOSE, 0):
            factor = f"{rest[0]:.6g}{words}".removeprefix("1 × ")
            text = N_("where {what} is wrong, it is {factor} times the right one.")
            yield phrase(text, what=what, factor=factor)
    gaps = np.concatenate([(got - want).ravel() for got, want in pairs])
    if gaps.size and np.isfinite(gaps).all() and np.allclose(gaps, gaps[0], _CLOSE, 0):
        large = N_("where {what} is wrong, it is too large by {gap}.")
        text = large if gaps[0] > 0 else N_("where {what} is wrong, it is too small by {gap}.")
        yield phrase(text, what=what, gap=format(abs(gaps[0]), ".6g"))


def _length(value: Any) -> int | None:
    return len(value) if isinstance(value, list | tuple | str) or np.ndim(value) else None


def _by_input(probes: Sequence[Probe], what: str) -> Iterator[str]:
    """A property of one argument that parts the right results from the wrong ones."""
    if not any(probe.is_right for probe in probes) or len(probes) < 2 * _CONVINCING:
        return
    for name in probes[0].arguments:
        values = [probe.arguments.get(name) for probe in probes]
        for code, measure in _MEASURES.items():
            sizes = list(map(measure, values))
            if None not in sizes:
                yield from _by_size(probes, sizes, what, code.format(name))
        for sentence, has in _TRAITS.items():
            traits = [isinstance(value, list | tuple) and has(value) for value in values]
            if traits == [not probe.is_right for probe in probes] and sum(traits) > 1:
                yield phrase(sentence, what=what, name=name)


_MEASURES: dict[str, Callable[[Any], Any]] = {
    "{}.shape[1]": lambda value: value.shape[1] if getattr(value, "ndim", 0) == 2 else None,
    "{}": lambda value: value if type(value) is int else None,
    "len({})": lambda value: len(value) if hasattr(value, "__len__") else None,
}
_TRAITS: dict[str, Callable[[Any], bool]] = {
    N_("{what} is wrong just when an item of {name} is repeated."): lambda items: (
        len(set(map(repr, items))) < len(items)
    ),
    N_("{what} is wrong just when {name} holds a negative number."): lambda items: any(
        isinstance(item, int | float) and item < 0 for item in items
    ),
}


def _by_size(probes: Sequence[Probe], sizes: list[Any], what: str, code: str) -> Iterator[str]:
    right = [size for size, probe in zip(sizes, probes, strict=True) if probe.is_right]
    wrong = [size for size, probe in zip(sizes, probes, strict=True) if not probe.is_right]
    if max(right) < min(wrong) and len(right) > 1 and len(wrong) > 1:
        text = N_("{what} is right when {code} is at most {size}, and wrong when it is more.")
        yield phrase(text, what=what, code=code, size=max(right))
    elif max(wrong) == 0 < min(right) and code.startswith("len("):
        yield phrase("{what} is wrong just when {name} is empty.", what=what, name=code[4:-1])
    elif max(wrong) < min(right) and len(right) > _CONVINCING:
        text = N_("{what} is wrong when {code} is at most {size}, and right when it is more.")
        yield phrase(text, what=what, code=code, size=max(wrong))
