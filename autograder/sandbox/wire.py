"""The messages between the grader and a child, and their encoding. Nothing is pickled."""

import math
import re
import struct
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.msgpack import Decoder, Encoder, Ext

from autograder.results.model import Place
from autograder.sources import Source

T = TypeVar("T")

HEADER = struct.Struct("<I")
MAX_REPLY_BYTES = 4 << 20
MAX_ITEMS = 200_000
MAX_DEPTH = 16
MAX_DIMENSIONS = 6

_OPAQUE, _FILE = 0, 4
_DTYPES: dict[int, np.dtype[Any]] = {1: np.dtype("<f8"), 2: np.dtype("<i8"), 3: np.dtype("?")}
_CODES = {"f": 1, "i": 2, "u": 2, "b": 3}

# Other shapes for the same numbers, used to learn whether the mathematics is right.
Dress = Literal["", "columns", "matrix_columns", "matrix_row"]


class Opaque:
    """Stands for a returned object that is not data. A dataclass would be sent as a mapping."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opaque) and other.description == self.description

    def __repr__(self) -> str:
        return f"<{self.description}>"


class File:
    """An argument that arrives as the name of a file in the current folder, with this text."""

    def __init__(self, name: str, text: str) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise ValueError(f"a File needs a plain name, such as 'data.txt', and not {name!r}")
        self.name, self.text = name, text

    def __repr__(self) -> str:
        return f"File({self.name!r}, {self.text!r})"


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


class Outcome(Struct, array_like=True, frozen=True):
    value: Any = None
    changed: tuple[int, ...] = ()
    printed: bool = False
    raised: Raised | None = None

    def __post_init__(self) -> None:
        # Whatever walks the value later can then neither recurse too deep nor take too long.
        level, count = [self.value], 0
        for _ in range(MAX_DEPTH):
            nested = [
                v.values() if type(v) is dict else v for v in level if type(v) in (list, dict)
            ]
            if not nested:
                return
            if (count := count + sum(map(len, nested))) > MAX_ITEMS:
                break
            level = [item for items in nested for item in items]
        raise ValueError("the result holds too many items, or is nested too deeply")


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


def _encode_extra(value: object) -> Any:
    if isinstance(value, np.ndarray):
        code = _CODES[value.dtype.kind]
        shape = struct.pack(f"<B{value.ndim}I", value.ndim, *value.shape)
        return Ext(code, shape + value.astype(_DTYPES[code], copy=False).tobytes())
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Opaque):
        return Ext(_OPAQUE, value.description.encode(errors="replace"))
    if isinstance(value, File):
        return Ext(_FILE, f"{value.name}/{value.text}".encode())
    raise NotImplementedError(f"a {type(value).__name__} is not plain data")


def _decode_extra(code: int, data: memoryview) -> Any:
    if code == _OPAQUE:
        return Opaque(str(data[:200], "utf-8", "replace"))
    if code == _FILE:
        name, _, text = str(data, "utf-8").partition("/")
        return File(name, text)
    dimensions = data[0]
    shape = struct.unpack_from(f"<{dimensions}I", data, 1)
    # An empty array of a vast shape costs no bytes, but listing it would.
    if dimensions > MAX_DIMENSIONS or math.prod(n or 1 for n in shape) > len(data):
        raise ValueError("impossible shape")
    return np.frombuffer(data[1 + 4 * dimensions :], _DTYPES[code]).reshape(shape).copy()


encode = Encoder(enc_hook=_encode_extra).encode
_decoders: dict[Any, Decoder[Any]] = {}


def decode(data: bytes | bytearray | Raw, kind: type[T]) -> T:
    """Every array that comes out is a fresh, writable copy."""
    if kind not in _decoders:
        _decoders[kind] = Decoder(kind, ext_hook=_decode_extra)
    try:
        message: T = _decoders[kind].decode(data)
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
    return message


def framed(payload: bytes) -> bytes:
    return HEADER.pack(len(payload)) + payload
