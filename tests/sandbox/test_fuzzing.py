"""No bytes break the decoder, and no text breaks the loader."""

import itertools
from contextlib import suppress

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.checks.compare import CheckFailed, expect
from autograder.checks.wording import shown
from autograder.diagnosis.signatures import view
from autograder.sandbox import wire
from autograder.sandbox.child.plain import plain
from autograder.sandbox.session import Trusted
from autograder.sandbox.values import tagged
from autograder.sources import Cell, Source

extensions = st.builds(
    msgspec.msgpack.Ext,
    st.integers(0, 9),
    st.binary(max_size=30)
    | st.lists(st.lists(st.integers(0, 3), max_size=3)).map(wire.encode)
    | st.binary(max_size=20).map(lambda rest: b"\x02" + bytes(4) + rest),
)
scalars = st.none() | st.booleans() | st.floats() | st.integers(-(2**63), 2**64 - 1) | st.text()
numeric = arrays.arrays(float, arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
anything = st.recursive(
    scalars | extensions | numeric | st.binary(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=8,
)


@settings(max_examples=400)
@given(st.binary(max_size=60) | anything.map(lambda value: wire.encode([value])))
def test_any_reply_is_refused_or_judged(data):
    with suppress(wire.WireError):
        value = wire.decode(data, wire.Outcome).value
        assert len(view({"a": "vector", "b": "curve"}, data)) == 2
        assert len(shown(value)) < 1000
        try:
            expect(value, np.array([0.25, 77.5]))
        except CheckFailed as miss:
            assert miss.problem
        else:
            raise AssertionError("noise was taken for the answer")


@pytest.mark.parametrize("depth", [60, 400, 100_000])
def test_deep_nesting_is_refused_at_the_door(depth):
    with pytest.raises(wire.WireError):
        wire.decode(b"\x91" * depth + b"\x01", wire.Outcome)


@given(arrays.arrays(float, arrays.array_shapes(min_dims=0, max_side=4)))
def test_arrays_cross_unchanged_and_fresh(array):
    back = wire.decode(wire.encode(wire.Outcome(plain(array))), wire.Outcome).value
    assert np.array_equal(back, array, equal_nan=True)
    assert back.flags.writeable


# None of these can do anything: they are run in the tests' own process.
FRAGMENTS = [
    *("def", "g", "(", ")", "[", ":", "\n", "\n    ", "\t", " ", "x", "=", "1", "'", "if", "else"),
    *(
        "class",
        "@",
        "%time ",
        "%%time\n",
        "!",
        "print",
        "return",
        "lambda",
        "\\",
        "\x00",
        "，",
        "#",
    ),
    *("try:", "import", "*", "\x0c", "é", "\ufffd", "global", "'" * 3),
]
debris = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)
RIGHT = "def f(x):\n    return x + K\n"


def answer_of(*cells):
    source = Source("s.ipynb", tuple(Cell(n, text) for n, text in enumerate(cells, 1)))
    loaded = Trusted(wire.Open((source,), {"f": ("f",)}, ""))
    return wire.decode(loaded.run("f", [wire.encode(wire.Call("f", [1]))])[0], wire.Outcome).value


@settings(max_examples=400)
@given(debris, debris)
def test_debris_in_other_cells_costs_nothing(before, after):
    assert answer_of(before, "K = 2", RIGHT, after) == 3


@settings(max_examples=400)
@given(debris.filter(lambda text: not text.lstrip().startswith("%%")), debris)
def test_debris_in_the_same_script_costs_nothing(before, after):
    # Code that is commented out with quotes is meant to be skipped.
    after = after.replace("'" * 3, "")
    assert answer_of(f"K = 2\ny = 0\n{before}\n\ny = 0\n{RIGHT}\ny = 0\n{after}") == 3


def test_keys_that_share_a_hash_are_refused_before_they_are_stored():
    colliding = [[key, 0] for key in itertools.product((-1, -2), repeat=12)]
    as_map = b"\x91\xde" + len(colliding).to_bytes(2)
    as_map += b"".join(wire.encode(key) + b"\x00" for key, _ in colliding)
    as_pairs = wire.encode(
        [msgspec.msgpack.Ext(5, wire.encode(tagged([(tuple(k), v) for k, v in colliding])))]
    )
    for forged in (as_map, as_pairs):
        with pytest.raises(wire.WireError, match=r"share a hash|Expected `str`"):
            wire.decode(forged, wire.Outcome)


def test_arguments_keep_their_containers_and_results_their_keys():
    arguments = [[(1, 2)], {"a", "b"}, frozenset({(1,)}), {(0, 1): {2: ()}}]
    sent = wire.decode(wire.encode(wire.Call("f", arguments)), wire.Call).args
    assert sent == arguments
    assert list(map(type, sent)) == [list, set, frozenset, dict]
    result = {0: "a", "0": "b", (1, 2): [3], None: {1.5: 2}}
    assert wire.decode(wire.encode(wire.Outcome(plain(result))), wire.Outcome).value == result
