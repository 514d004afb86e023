"""The messages between the grader and a child."""

import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar, cast

import msgspec
from msgspec import Raw, Struct
from msgspec.msgpack import Decoder

from autograder.loading.survey import Raised
from autograder.results.model import LineValues, Place, Variable
from autograder.values import codec, limits

T = TypeVar("T")

HEADER = struct.Struct("<I")
# A child sends what it has once that reaches this size, so a reply holds at most one large result.
BATCH_BYTES = 1 << 20
MAX_REPLY_BYTES = BATCH_BYTES + 3 * limits.MAX_BYTES

# How a result comes back. `data` turns the student's own containers into Python's, `numbers` also
# turns pandas objects into arrays, and `plot` gives what was drawn.
Form = Literal["exact", "data", "numbers", "plot"]
# From an encoded request to its encoded outcome.
Ask = Callable[[bytes], bytes]
# An edit's file, cell, line, size and kind.
ListedEdit = tuple[str, int | None, int, int, str]


class Request(Struct, array_like=True, frozen=True, omit_defaults=True):
    """Asks for an `Outcome`. The actions are listed in `child/host.py`."""

    # A graded name, or the number of a handle.
    target: str | int
    action: str
    args: list[Any] = []
    kwargs: dict[str, Any] = {}
    form: Form = "exact"
    # Whether to report the arguments that it changes.
    watch: bool = False


class Choice(Struct, array_like=True, frozen=True):
    """How a scope reads the submission."""

    # For each name, the position of its reading, where that is not the first.
    readings: tuple[tuple[str, int], ...] = ()
    # The names for which those readings also stand in wherever other code uses them.
    shared: tuple[str, ...] = ()
    # With a limit of `steps`, the name of the scope is run with these edits.
    edits: tuple[int, ...] = ()
    steps: int = 0


class Inspection(Struct, frozen=True):
    """What was seen during one call."""

    lines: tuple[LineValues, ...] = ()
    # If it raised: what that operation was working on, and the name that may have been meant.
    operands: tuple[Variable, ...] = ()
    nearest: str = ""
    # Whether the call ended at a `return` with something after it, even if that was None.
    returned: bool = False


class Batch(Struct, tag=True, frozen=True):
    """Encoded requests, in order. Each scope is a run of the program; `fresh` starts it anew."""

    scope: str
    requests: list[Raw]
    fresh: bool = False
    choice: Choice = Choice()
    # Whether the requests after one that raises are left undone.
    until_error: bool = False


class Preload(Struct, tag=True, frozen=True):
    """Asks for libraries to be imported. It comes before any student code has run."""

    modules: tuple[str, ...]


class Outcome(Struct, array_like=True, frozen=True, omit_defaults=True):
    """What came of one request."""

    value: Any = None
    raised: Raised | None = None
    # Whether it printed, where it returned nothing.
    printed: bool = False
    # The arguments that it changed, as they are now, by position or keyword.
    changed: Any = None
    # The check's function that it wants called, with `value` as (args, kwargs), before it goes on.
    callback: int | None = None
    # What it returned, if that cannot be carried.
    uncarried: str = ""


_NONE = Raw(b"\xc0")


class _UnreadOutcome(Struct, array_like=True):
    value: Raw = _NONE
    raised: Raised | None = None
    printed: bool = False
    changed: Raw = _NONE
    callback: int | None = None
    uncarried: str = ""


class Replies(Struct, array_like=True, frozen=True):
    """The outcomes of the first requests of a batch, or of all of them."""

    outcomes: list[Raw]
    # Set when the child was interrupted, in the request after the last outcome.
    stopped_at: tuple[Place, ...] | None = None


class WireError(Exception):
    """Bytes that are not the message that was due."""


encode = codec.pack
read_request = codec.trusted_decoder(Request)


def request(
    target: str | int,
    action: str,
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    form: Form = "exact",
    watch: bool = False,
    replace: codec.Replace = codec.refuse,
) -> bytes:
    """An encoded `Request`."""
    tagged = codec.Writer(replace).tagged
    named = {name: tagged(value) for name, value in kwargs.items()} if kwargs else {}
    return encode(Request(target, action, list(map(tagged, args)), named, form, watch))


# Comes before each example. Handles are numbered from 0 again.
NEXT_EXAMPLE = request("", "forget")
# The outcome of a request that has no result.
NOTHING = encode(Outcome())


def encode_outcome(found: Outcome, replace: codec.Replace = codec.refuse) -> bytes:
    """The reverse of `outcome`."""
    tagged = codec.Writer(replace).tagged
    return encode(
        msgspec.structs.replace(found, value=tagged(found.value), changed=tagged(found.changed))
    )


def outcome(data: bytes, resolve: codec.Resolve | None = None) -> Outcome:
    """Reads an outcome that may be forged. Every array in it is a fresh, writable copy."""
    unread = decode(data, _UnreadOutcome)
    try:
        value = codec.Reader(resolve).read(unread.value)
        changed = None if unread.changed == _NONE else codec.Reader(resolve).read(unread.changed)
    # The libraries that rebuild values each have errors of their own.
    except Exception as error:
        raise WireError(str(error)) from None
    if not isinstance(changed, dict | None):
        raise WireError("the changed arguments are not a table")
    return Outcome(value, unread.raised, unread.printed, changed, unread.callback, unread.uncarried)


_decoders: dict[Any, Decoder[Any]] = {}


def decode(data: bytes | bytearray | Raw, kind: type[T]) -> T:
    """Reads a message that holds no student's value."""
    if kind not in _decoders:
        _decoders[kind] = Decoder(kind)
    try:
        return cast(T, _decoders[kind].decode(data))
    except (msgspec.DecodeError, RecursionError, ValueError) as error:
        raise WireError(str(error)) from None


def framed(payload: bytes) -> bytes:
    """The payload after its length."""
    return HEADER.pack(len(payload)) + payload
