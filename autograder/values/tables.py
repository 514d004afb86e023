"""pandas objects, with their labels and types, each as a name and a few simpler values.

pandas is imported only when one is met.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.values.limits import MAX_ITEMS, Uncarried

# Each builder's name starts with this, by which a recording shows that it needs pandas.
PREFIX = "pandas."


def is_pandas(value: object) -> bool:
    """Whether it is of one of pandas's own types."""
    return type(value).__module__.partition(".")[0] == "pandas"


def is_labelled(value: object) -> bool:
    """Whether it is a DataFrame or a Series."""
    return is_pandas(value) and type(value).__name__ in ("DataFrame", "Series")


def taken_apart(value: Any) -> tuple[Any, ...] | None:
    """The name of its builder and what that needs, or None if it is not data."""
    parts = _parts(value)
    return parts and (PREFIX + parts[0], *parts[1:])


def _parts(value: Any) -> tuple[Any, ...] | None:
    import pandas as pd

    if value is pd.NA or value is pd.NaT:
        return ("NA" if value is pd.NA else "NaT",)
    match value:
        case pd.DataFrame():
            columns = [_column(column) for _, column in value.items()]
            return "DataFrame", columns, value.index, value.columns
        case pd.Series():
            return "Series", _column(value), value.index, value.name
        case pd.RangeIndex():
            return "RangeIndex", range(value.start, value.stop, value.step), value.name
        case pd.MultiIndex():
            return "MultiIndex", list(value.levels), list(value.codes), list(value.names)
        case pd.Index():
            stepped = isinstance(value, pd.DatetimeIndex | pd.TimedeltaIndex)
            return "Index", _column(value), value.name, value.freqstr if stepped else None
        case pd.Categorical():
            return "Categorical", np.asarray(value.codes), value.categories, bool(value.ordered)
        case pd.api.extensions.ExtensionArray():
            return "array", list(value), str(value.dtype)
        case pd.Timestamp():
            return "Timestamp", value.to_datetime64(), value.tz and str(value.tz)
        case pd.Timedelta():
            return "Timedelta", value.to_timedelta64()
        case pd.Period():
            return "Period", value.ordinal, value.freqstr
        case pd.Interval():
            return "Interval", value.left, value.right, value.closed
    return None


def _column(values: Any) -> Any:
    return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array


def _frame(pd: Any, columns: list[Any], index: Any, labels: Any) -> Any:
    if len(columns) > MAX_ITEMS // 50:
        raise Uncarried(f"a DataFrame of {len(columns):,} columns")
    # As Series, so that pandas infers no other type for a column of objects.
    typed = {n: pd.Series(column, dtype=column.dtype) for n, column in enumerate(columns)}
    if any(len(column) != len(index) for column in columns):
        raise ValueError("columns of unequal length")
    frame = pd.DataFrame(typed, index=pd.RangeIndex(len(index)))
    frame.index, frame.columns = index, labels
    return frame


def _index(pd: Any, values: Any, name: Any, step: str | None) -> Any:
    index = pd.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    return type(index)(index, freq=step) if step else index


def _timestamp(pd: Any, moment: Any, zone: str | None) -> Any:
    stamp = pd.Timestamp(moment)
    return stamp.tz_localize("UTC").tz_convert(zone) if zone else stamp


_BUILDERS: dict[str, Callable[..., Any]] = {
    "NA": lambda pd: pd.NA,
    "NaT": lambda pd: pd.NaT,
    "DataFrame": _frame,
    "Series": lambda pd, values, index, name: pd.Series(values, index, values.dtype, name),
    "RangeIndex": lambda pd, span, name: pd.RangeIndex.from_range(span, name),
    "MultiIndex": lambda pd, levels, codes, names: pd.MultiIndex(levels, codes, names=names),
    "Index": _index,
    "Categorical": lambda pd, codes, kinds, ordered: pd.Categorical.from_codes(
        codes, kinds, ordered
    ),
    "array": lambda pd, items, dtype: pd.array(items, dtype=str(dtype)),
    "Timestamp": _timestamp,
    "Timedelta": lambda pd, span: pd.Timedelta(span),
    "Period": lambda pd, ordinal, step: pd.Period(ordinal=ordinal, freq=step),
    "Interval": lambda pd, left, right, closed: pd.Interval(left, right, closed),
}


def built(name: str, parts: list[Any]) -> Any:
    """The object that `taken_apart` gave these for."""
    import pandas as pd

    return _BUILDERS[name.removeprefix(PREFIX)](pd, *parts)
