"""The codec gives back what it was given, and bytes that are no value cause only its own error."""

import datetime as dt
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from msgspec.msgpack import Ext

from autograder.sandbox import wire
from autograder.values import codec, standard
from autograder.values.limits import MAX_BYTES, MAX_ITEMS, Uncarried

Point = namedtuple("Point", "x y")

text = st.text(st.characters(exclude_categories=()), max_size=5)
keys = st.none() | st.booleans() | st.integers(-(2**70), 2**70) | text | st.binary(max_size=3)
dtypes = st.sampled_from(["f8", "f4", ">f8", "i8", "i1", "u8", "?", "c16", "U3", "S2", "M8[D]"])
leaves = st.one_of(
    keys,
    st.integers(-(10**50), 10**50),
    st.floats(),
    st.floats().map(np.float64),
    st.complex_numbers(),
    st.fractions(),
    st.decimals(),
    st.dates() | st.times() | st.timedeltas(),
    st.datetimes(timezones=st.sampled_from([None, dt.UTC, ZoneInfo("Europe/Paris")])),
    st.builds(range, st.integers(-9, 9), st.integers(-9, 9), st.sampled_from([-2, 1, 3])),
    st.sets(keys, max_size=3) | st.frozensets(keys, max_size=3),
    st.lists(st.floats(), min_size=4, max_size=12),
    st.lists(st.floats().map(np.float64), min_size=4, max_size=6),
    dtypes.flatmap(lambda name: arrays.from_dtype(np.dtype(name))),
    arrays.arrays(dtypes, arrays.array_shapes(min_dims=0, min_side=0, max_side=3)),
    arrays.arrays("f8", (2, 3)).map(np.transpose),
)


def containers(inner):
    lists = st.lists(inner, max_size=3)
    tables = st.dictionaries(keys | st.tuples(keys, keys), inner, max_size=3)
    return st.one_of(
        *(lists.map(kind) for kind in (list, tuple, deque)),
        *(tables.map(kind) for kind in (dict, OrderedDict, lambda d: defaultdict(list, d))),
        st.lists(keys, max_size=3).map(Counter),
        st.builds(Point, inner, inner),
    )


values = st.recursive(leaves, containers, max_leaves=5)


def described(value):
    """All that tells one value from another, found without the codec or the comparator."""
    kind = type(value).__name__
    if isinstance(value, np.ndarray | np.generic):
        return kind, value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, dict):
        return kind, getattr(value, "default_factory", None), described(list(value.items()))
    if isinstance(value, set | frozenset):
        return kind, sorted(map(described, value))
    if isinstance(value, list | tuple | deque):
        return kind, getattr(value, "_fields", ()), [described(item) for item in value]
    return kind, repr(value)


def crossed(value):
    """As it arrives from a child, and as it is read from a recording."""
    data = codec.encode(value)
    return codec.Reader().read(data), codec.decode_trusted(data)


@settings(max_examples=250)
@given(values)
def test_a_value_comes_back_exactly(value):
    assert [described(back) for back in crossed(value)] == [described(value)] * 2


@pytest.mark.parametrize(
    "value",
    ["x" * 100_000 + "y", 3**9000, -(2**63) - 1, 2**63],
    ids=["text", "vast", "low", "high"],
)
def test_nothing_long_is_cut(value):
    assert crossed(value) == (value, value)


COLUMNS = {
    "count": [3, 1, 2],
    "share": np.array([0.5, np.nan, -np.inf], "f4"),
    "word": ["a", None, "é"],
    "mixed": pd.Series([1, "a", (2,)], dtype=object).to_numpy(),
    "kind": pd.Categorical(["b", "a", "b"], ["b", "a", "c"], ordered=True),
    "gaps": pd.array([1, None, 3], "Int64"),
    "when": pd.date_range("2031-01-01", periods=3, tz="Asia/Tokyo"),
    7: pd.cut([1, 5, 9], 2),
}
INDEXES = [
    pd.RangeIndex(2, 8, 2, name="n"),
    pd.Index(["x", "y", "x"]),
    pd.date_range("2031-01-01", periods=3, freq="2D"),
    pd.MultiIndex.from_arrays([["a", "a", "b"], [1, 2, 1]], names=["p", None]),
]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=4), st.sampled_from(INDEXES))
def test_a_table_keeps_its_labels_and_types(names, index):
    table = pd.DataFrame(COLUMNS)[names].set_axis(index)
    for back in crossed(table):
        pd.testing.assert_frame_equal(back, table, check_exact=True, check_index_type=True)
    for back in crossed(table.iloc[:, 0]):
        pd.testing.assert_series_equal(back, table.iloc[:, 0], check_exact=True)


@settings(max_examples=15)
@given(st.sampled_from(["PCG64", "MT19937", "Philox", "SFC64"]), st.integers(0, 99))
def test_a_random_generator_goes_on_where_it_was(bits, draws):
    rng = np.random.Generator(getattr(np.random, bits)(draws))
    rng.integers(9, size=draws, dtype="u4")
    copies = crossed(rng)
    assert len({(each.random(), each.spawn(1)[0].random()) for each in (rng, *copies)}) == 1


def test_an_array_arrives_as_a_fresh_copy():
    for array in (*crossed(np.zeros(3)), *crossed(np.zeros(3, "f4"))):
        assert array.flags.writeable and array.flags.owndata


def holding_itself():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: (n for n in "ab"), "generator"),
        (lambda: [1, {"f": len}], "builtin_function"),
        (holding_itself, "holds itself"),
        (lambda: [0] * (MAX_ITEMS + 1), "list"),
        (lambda: np.zeros(MAX_BYTES + 1, "i1"), "array"),
        (lambda: 1 << 2**21, "integer"),
    ],
)
def test_what_cannot_cross_is_named(make, named):
    with pytest.raises(Uncarried, match=named):
        codec.encode(make())


def read_or_refused(data):
    """Reads it as a child's reply. Any error but the reader's own fails the test."""
    reply = codec.pack(wire.Outcome(value=b"here"))
    try:
        return "read", wire.outcome(reply.replace(codec.pack(b"here"), data)).value
    except wire.WireError:
        return "refused", None


def test_a_reply_is_read_or_refused():
    assert read_or_refused(codec.encode((1, "a"))) == ("read", (1, "a"))
    assert read_or_refused(codec.encode((1, "a"))[:-1])[0] == "refused"
    assert read_or_refused(codec.pack(Ext(99, b"")))[0] == "refused"
    assert read_or_refused(b"\x91" * 5000 + b"\x00")[0] == "refused"


@settings(max_examples=200)
@given(st.binary(max_size=30) | st.builds(Ext, st.integers(0, 14), st.binary()).map(codec.pack))
def test_junk_causes_no_other_error(data):
    read_or_refused(data)


@settings(max_examples=100)
@given(values, st.integers(0, 2**32))
def test_a_damaged_value_causes_no_other_error(value, seed):
    rng, data = np.random.default_rng(seed), codec.encode(value)
    for _ in range(20):
        damaged = bytearray(data)
        damaged[rng.integers(len(data))] = rng.integers(256)
        read_or_refused(bytes(damaged))


@settings(max_examples=20)
@given(st.lists(leaves | st.lists(keys, max_size=2), max_size=3))
def test_wrong_parts_for_a_type_cause_no_other_error(parts):
    tagged = [codec.Writer().tagged(part) for part in parts]
    for name in standard.BUILDERS:
        for count in range(len(tagged) + 1):
            read_or_refused(codec.pack(Ext(9, codec.pack([name, *tagged[:count]]))))
