"""Recognises a function that is right for another name, order or shape, or several at once."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.diagnosis.general_mistakes import Named, named
from autograder.diagnosis.signatures import Catalogue, View
from autograder.language import N_, joined, phrase
from autograder.loading.survey import Raised
from autograder.sandbox import wire
from autograder.sandbox.session import Session

_MAX_PERMUTED = 5

Reshape = Callable[[list[Any]], list[Any]]


def _is_array(arg: Any, dimensions: int) -> bool:
    return isinstance(arg, np.ndarray) and arg.ndim == dimensions


def _each(dimensions: int, change: Callable[[Any], Any], first: Reshape = list) -> Reshape:
    return lambda args: [change(a) if _is_array(a, dimensions) else a for a in first(args)]


def _last_a_row(first: Reshape) -> Reshape:
    def reshape(args: list[Any]) -> list[Any]:
        last = max((index for index, arg in enumerate(args) if _is_array(arg, 1)), default=None)
        return [arg.T if index == last else arg for index, arg in enumerate(first(args))]

    return reshape


def _as_pandas(args: list[Any]) -> list[Any]:
    import pandas as pd

    return _each(1, pd.Series, _each(2, pd.DataFrame))(args)


def _data_as_pandas(args: list[Any]) -> list[Any]:
    """Only the table, and the first vector after it."""
    return [*_as_pandas(args[:2]), *args[2:]]


_COLUMNS = _each(1, lambda vector: vector[:, None])
_MATRICES = _each(2, lambda array: array.view(np.matrix), _COLUMNS)
_TRANSPOSED = _each(2, np.transpose)
_PANDAS = N_("pandas objects")
# Each with the words that describe it.
_SHAPES: list[tuple[str, Reshape]] = [
    (N_("column vectors"), _COLUMNS),
    (N_("np.matrix columns"), _MATRICES),
    (N_("np.matrix rows and columns"), _last_a_row(_MATRICES)),
    (N_("rows and columns"), _last_a_row(_COLUMNS)),
    (N_("a matrix with one example in each column"), _TRANSPOSED),
    (N_("a matrix with one example in each column"), _each(2, np.transpose, _COLUMNS)),
    (N_("a matrix that lacks its first column"), _each(2, lambda array: array[:, 1:])),
    (_PANDAS, _as_pandas),
    (_PANDAS, _data_as_pandas),
]
_OF_PANDAS = ("to_numpy", "values", "iloc", "loc", "columns", "index", "apply", "iterrows")


@dataclass(frozen=True)
class Convention:
    """How a function differs from the one that is asked for. An empty field is no difference."""

    name: str = ""
    order: tuple[int, ...] = ()
    shape: int | None = None
    # How its results differ, in words.
    results: str = ""
    # How many of its results are right, from the first.
    right: int = 0


class Conventions:
    """Tries one function's probes in other ways."""

    def __init__(self, name: str, parameters: Sequence[str], catalogue: Catalogue) -> None:
        self._name, self._parameters, self._catalogue = name, parameters, catalogue
        self._requests: dict[tuple[Convention, int], bytes] = {}

    def best(self, session: Session, views: list[View], function: str = "") -> Convention:
        """That in which most results are right. `views` are of `function`, or else the part's."""
        catalogue, plain = self._catalogue, Convention(function)
        best = self._with_results(plain, views)
        tried = list(self._ways(session, views, plain))
        # Most ways fail at once, so one call of each comes before all of any.
        firsts = session.run_all(self._name, [self._request(way, 0) for way in tried])
        for way, first in zip(tried, catalogue.views(firsts), strict=True):
            if best.right < self._with_results(way, [first]).right:
                calls = [self._request(way, n) for n in range(len(catalogue.probes.calls))]
                found = self._with_results(way, catalogue.views(session.run_all(self._name, calls)))
                best = found if found.right > best.right else best
        return best

    def views_of(self, session: Session, function: str) -> list[View]:
        """What another of the student's functions gives on the probes."""
        count = len(self._catalogue.probes.calls)
        calls = [self._request(Convention(function), number) for number in range(count)]
        return self._catalogue.views(session.run_all(self._name, calls))

    def _ways(self, session: Session, views: list[View], plain: Convention) -> Iterator[Convention]:
        """Those with the fewest differences come first."""
        errors = " ".join(view.text for view in views if isinstance(view, Raised))
        wants_pandas = any(f"no attribute '{name}'" in errors for name in _OF_PANDAS)
        with_pandas = wants_pandas and session.make_ready("pandas")
        shapes = [n for n, (words, _) in enumerate(_SHAPES) if words != _PANDAS or with_pandas]
        theirs = (
            session.survey.others[plain.name]
            if plain.name
            else session.definition(self._name, self._name).parameters
        )
        orders = self._orders(theirs)
        yield from (replace(plain, order=order) for order in orders)
        for order in ((), *orders) if self._catalogue.returns else ():
            yield from (replace(plain, order=order, shape=shape) for shape in shapes)

    def _orders(self, parameters: Sequence[str]) -> list[tuple[int, ...]]:
        ours = [parameter.casefold() for parameter in self._parameters]
        theirs = [parameter.casefold() for parameter in parameters[: len(ours)]]
        if len(ours) > _MAX_PERMUTED:
            return []
        # A parameter with one of our names means what ours does.
        known = {place: ours.index(name) for place, name in enumerate(theirs) if name in ours}
        orders = list(itertools.permutations(range(len(ours))))[1:]
        return [order for order in orders if all(order[i] == j for i, j in known.items())]

    def _request(self, way: Convention, number: int) -> bytes:
        if (way, number) not in self._requests:
            call = wire.read_request(self._catalogue.probes.calls[number])
            args = call.args if way.shape is None else _SHAPES[way.shape][1](call.args)
            args = [args[i] for i in way.order if i < len(args)] or args
            request = wire.request(
                way.name or call.target, "call", args, call.kwargs, form=call.form
            )
            if way.name:
                return request
            self._requests[way, number] = request
        return self._requests[way, number]

    def _with_results(self, way: Convention, views: list[View]) -> Convention:
        """Results in another form count only if that makes all of them right."""
        catalogue = self._catalogue
        right = catalogue.first_wrong(views)
        returned = [view for view in views if not isinstance(view, Raised)]
        if right < catalogue.results and len(returned) == len(views):
            for words, change in self._result_changes(way):
                if catalogue.first_wrong(list(map(change, returned))) == catalogue.results:
                    return replace(way, results=words, right=catalogue.results)
        return replace(way, right=right)

    def _result_changes(self, way: Convention) -> Iterator[tuple[str, Reshape]]:
        names = list(self._catalogue.returns)
        for order in list(itertools.permutations(range(min(len(names), 4))))[1:]:
            words = phrase("Return the results in the order ({names}).", names=", ".join(names))
            yield words, _reordering(order)
        if "matrix" in self._catalogue.returns.values():
            yield phrase("Leave out the column of ones that it adds."), _each(2, _without_ones)
            if way.shape is not None:
                yield "", _TRANSPOSED

    def hint(self, found: Convention) -> Named | None:
        """What to change. Nothing, if the function differs in no such way."""
        steps, mistake = [], ""
        if found.results:
            steps, mistake = [found.results], "other-results"
        if found.shape is not None:
            text = N_(
                "Your code expects {shapes}. The checks pass plain NumPy arrays: a matrix has "
                "one example in each row, and a vector is flat, with shape (m,)."
            )
            steps.insert(0, phrase(text, shapes=phrase(_SHAPES[found.shape][0])))
            mistake = "other-shapes"
        if found.order:
            text = N_("The checks pass ({parameters}), in that order.")
            steps.insert(0, phrase(text, parameters=", ".join(self._parameters)))
            mistake = "argument-order"
        if found.name:
            text = N_("Rename your function {other} to {name}.")
            steps.insert(0, phrase(text, other=found.name, name=self._name))
            mistake = "wrong-name"
        if not mistake or not found.right:
            return None
        names = list(self._catalogue.returns)
        if found.right == self._catalogue.results:
            rest = phrase("Apart from that, it is right on the small inputs that were tried.")
        else:
            rest = phrase(
                "Apart from that, it gets {right} right, but not yet {wrong}.",
                right=", ".join(names[: found.right]),
                wrong=names[found.right],
            )
        return named(mistake, advice=joined(" ", *steps, rest))


def _reordering(order: tuple[int, ...]) -> Reshape:
    return lambda values: [*(values[index] for index in order), *values[len(order) :]]


def _without_ones(matrix: np.ndarray) -> np.ndarray:
    return matrix[:, 1:].squeeze() if (matrix[:, :1] == 1).all() else matrix
