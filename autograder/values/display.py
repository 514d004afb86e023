"""Values as text: exactly, to be pasted, or briefly, to be read."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from autograder.text import clipped
from autograder.values import tables
from autograder.values.stand_ins import File

MAX_SHOWN = 12
_MAX_LENGTH = 600
_SEQUENCES = (list, tuple, set, frozenset)


class Listed(list[Any]):
    """A tuple or a set that a `returns` kind has made a list. It is shown as what it was."""

    def __init__(self, items: Iterable[Any] = (), was: type = tuple) -> None:
        super().__init__(items)
        self.was = was


class Code:
    """Source text, which stands in a call as it is."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def _bracketed(value: Any, pieces: list[str]) -> str:
    kind = value.was if type(value) is Listed else type(value)
    if kind in (set, frozenset):
        if not pieces:
            return f"{kind.__name__}()"
        text = "{" + ", ".join(pieces) + "}"
        return text if kind is set else f"frozenset({text})"
    opening, closing = ("(", ")") if kind is tuple else ("[", "]")
    return opening + ", ".join(pieces) + "," * (kind is tuple and len(value) == 1) + closing


def _is_sequence(value: Any) -> bool:
    return type(value) in _SEQUENCES or type(value) is Listed


def _in_order(value: Any, show: Callable[[Any], str]) -> list[Any]:
    return sorted(value, key=show) if isinstance(value, set | frozenset) else list(value)


def literal(value: Any) -> str:
    """Source text that gives the value again, with `np` and `pd` imported."""
    kind = type(value)
    if kind is File:
        return repr(value.name)
    if kind is np.ndarray:
        return _array_literal(value)
    if _is_sequence(value):
        return _bracketed(value, [literal(item) for item in _in_order(value, literal)])
    if kind is dict:
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if tables.is_labelled(value):
        return _table_literal(value)
    if kind.__name__ == "Generator" and hasattr(value, "bit_generator"):
        return _generator_literal(value)
    if kind is int and value.bit_length() > 10_000:
        return hex(value)  # Python refuses to write or read so many decimal digits.
    return value.__name__ if kind is type else repr(value)


def _array_literal(array: np.ndarray) -> str:
    usual = array.dtype in (np.float64, np.int64, np.bool_) or array.dtype.kind == "U"
    if not array.size:
        return f"np.zeros({array.shape}{'' if array.dtype == float else f', {array.dtype.name!r}'})"
    text = literal(array.tolist())
    if array.dtype.kind == "f":
        text = repr(array.tolist()).replace("nan", "np.nan").replace("inf", "np.inf")
    return f"np.array({text})" if usual else f"np.array({text}, dtype={str(array.dtype)!r})"


def _table_literal(table: Any) -> str:
    labels = table.index.tolist()
    index = "" if labels == list(range(len(labels))) else f", index={literal(labels)}"
    if table.ndim == 1:
        name = "" if table.name is None else f", name={literal(table.name)}"
        return f"pd.Series({literal(table.tolist())}{index}{name})"
    return f"pd.DataFrame({literal({n: column.tolist() for n, column in table.items()})}{index})"


def _generator_literal(rng: Any) -> str:
    state, seed = rng.bit_generator.state, getattr(rng.bit_generator.seed_seq, "entropy", 0)
    if repr(np.random.default_rng(seed).bit_generator.state) == repr(state):
        return f"np.random.default_rng({literal(seed)})"
    bits = f"np.random.{state['bit_generator']}()"
    return f"np.random.Generator((b := {bits}, setattr(b, 'state', {literal(state)}))[0])"


def shown(value: Any, depth: int = 0) -> str:
    """A short text, with enough digits to show any difference that counts."""
    if tables.is_labelled(value):
        text = value.iloc[:1000].to_string(max_rows=MAX_SHOWN) if not depth else repr(value.shape)
        return clipped(f"{type(value).__name__}\n{text}", 2 * _MAX_LENGTH)
    if isinstance(value, np.ndarray | np.generic):
        if (
            value.size > 3 * MAX_SHOWN
            and value.ndim > 1
            and depth == 0
            and len(np.asarray(value)) > 2
        ):
            rows = np.asarray(value)[:2]
            return f"[{shown(rows[0], 1)}, {shown(rows[1], 1)}, ...]  {value.shape}"
        value = value.tolist() if value.dtype.kind not in "mM" else Code(str(value))
    if isinstance(value, float):
        whole = value.is_integer() and abs(value) < 1e16
        return f"{value + 0.0:.{16 if whole else 8}g}"
    if type(value) is int and value.bit_length() > 10_000:
        return f"<an integer of {value.bit_length():,} bits>"
    if not _is_sequence(value) and not isinstance(value, dict):
        return _shown_whole(value)
    if depth > 3:
        return "..."
    items = list(value.items()) if isinstance(value, dict) else _in_order(value, _shown_whole)
    if len(items) > MAX_SHOWN:
        items = [*items[:4], ..., *items[-2:]]
    if isinstance(value, dict):
        pairs = ("..." if p is ... else ": ".join(shown(x, depth + 1) for x in p) for p in items)
        return clipped("{" + ", ".join(pairs) + "}", _MAX_LENGTH)
    pieces = ["..." if item is ... else shown(item, depth + 1) for item in items]
    return clipped(_bracketed(value, pieces), _MAX_LENGTH)


def _shown_whole(value: Any) -> str:
    try:
        return clipped(repr(value[:_MAX_LENGTH] if type(value) is str else value), 200)
    except ValueError:  # It holds an integer of too many digits.
        return f"<{type(value).__name__}>"
