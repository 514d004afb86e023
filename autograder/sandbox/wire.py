"""The messages between the grader and a child, and their encoding. Nothing is pickled."""

import struct
from typing import Any, Literal, TypeVar, cast

import msgspec
from msgspec import Raw, Struct
from msgspec.msgpack import Decoder

from autograder.results.model import Place
from autograder.sandbox import values
from autograder.sources import Source

T = TypeVar("T")

HEADER = struct.Struct("<I")
MAX_REPLY_BYTES = 4 << 20

# Other shapes for the same numbers, used to learn whether the mathematics is right.
Dress = Literal["", "columns", "matrix_columns", "matrix_row"]


class Open(Struct, tag=True, frozen=True):
    """Asks for a `Survey`. `names` lists, for each graded name, all that it may be called."""

    sources: tuple[Source, ...]
    names: dict[str, tuple[str, ...]]
    assignment: str
    # The functions whose result is what they draw.
    plots: tuple[str, ...] = ()


class Call(Struct, array_like=True, frozen=True):
    """With `args` None, asks for a variable's value."""

    name: str
    args: list[Any] | None
    dress: Dress = ""
    # Whether to report the arguments that it changes.
    watch: bool = False


class Batch(Struct, tag=True, frozen=True):
    """Asks for an `Outcome` for each encoded `Call`. `fresh` forgets all earlier calls."""

    calls: list[Raw]
    fresh: bool = False


class Raised(Struct, frozen=True):
    type: str
    text: str
    traceback: tuple[Place, ...] = ()
    # For a name that was never bound: which, and why the statement that binds it failed.
    name: str = ""
    cause: "Raised | None" = None
    # The names of its class and of that one's bases.
    kinds: tuple[str, ...] = ()


class Outcome(Struct, array_like=True, frozen=True):
    value: Any = None
    changed: tuple[int, ...] = ()
    printed: bool = False
    raised: Raised | None = None


class _UnreadOutcome(Struct, array_like=True):
    value: Raw
    changed: tuple[int, ...] = ()
    printed: bool = False
    raised: Raised | None = None


class Replies(Struct, array_like=True, frozen=True):
    """`stopped_at` is set when the child was interrupted in the call after the last outcome."""

    outcomes: list[Raw]
    stopped_at: tuple[Place, ...] | None = None


class Definition(Struct, frozen=True):
    """The definition chosen for a graded name; `place.function` is what the student called it."""

    place: Place
    attempted: bool
    parameters: tuple[str, ...] = ()
    # Graded names, in any spelling, that it refers to.
    mentions: tuple[str, ...] = ()
    # Each top-level variable that it reads, with those from which that one is computed.
    variables: dict[str, tuple[str, ...]] = {}
    unused_parameters: tuple[str, ...] = ()


class Survey(Struct, frozen=True):
    definitions: dict[str, Definition]
    # The other functions that were written, with their numbers of parameters.
    others: dict[str, int] = {}
    libraries: tuple[str, ...] = ()
    # Statements that do not parse.
    broken: tuple[Raised, ...] = ()


class WireError(Exception):
    """Bytes that are not the message that was due."""


def encode(message: object) -> bytes:
    if type(message) is Call:
        message = Call(message.name, values.tagged(message.args), message.dress, message.watch)
    elif type(message) is Outcome:
        value = values.tagged(message.value)
        message = Outcome(value, message.changed, message.printed, message.raised)
    return values.pack(message)


_decoders: dict[Any, Decoder[Any]] = {}


def decode(data: bytes | bytearray | Raw, kind: type[T]) -> T:
    """Every array that comes out is a fresh, writable copy."""
    if kind not in _decoders:
        _decoders[kind] = Decoder(
            _UnreadOutcome if kind is Outcome else kind, ext_hook=values.restored
        )
    try:
        message = _decoders[kind].decode(data)
        if kind is Outcome:
            value = values.ResultReader().read(message.value)
            message = Outcome(value, message.changed, message.printed, message.raised)
    except (
        msgspec.DecodeError,
        struct.error,
        ArithmeticError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise WireError(str(error)) from None
    return cast(T, message)


def framed(payload: bytes) -> bytes:
    return HEADER.pack(len(payload)) + payload
