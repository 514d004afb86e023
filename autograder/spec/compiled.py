"""All that judging needs, as plain data. A handout carries a `PublicSpec`, and never `Secrets`."""

from msgspec import Struct

from autograder.spec.manifest import Manifest, Question


class Exchange(Struct, array_like=True, frozen=True):
    """An encoded call of `function`, and the reference's encoded outcome."""

    function: str
    call: bytes
    outcome: bytes


class Example(Struct, array_like=True, frozen=True):
    arguments: bytes
    # What the check asked of `reference`, in order.
    answers: tuple[Exchange, ...]
    # The calls that any student will get, which can go in one batch: (function, call).
    calls: tuple[tuple[str, bytes], ...]
    pinned: bool


# By the name of the check, smallest first.
Recording = dict[str, list[Example]]


class Hint(Struct, frozen=True):
    title: str
    text: str


class Signature(Struct, array_like=True, frozen=True):
    """What one form of a known mistake returns on the probes; None where that is chaotic."""

    mistake: str
    first_wrong: int
    outcomes: tuple[bytes | None, ...]


class Probes(Struct, frozen=True):
    """Small practice calls of one function, by which its mistakes are told apart."""

    calls: tuple[bytes, ...]
    # The outcomes of the reference, then of each other convention.
    right: tuple[tuple[bytes, ...], ...]
    wrong: tuple[Signature, ...] = ()


class PublicSpec(Struct, frozen=True):
    name: str
    manifest: Manifest
    points: dict[str, float]
    parameters: dict[str, tuple[str, ...]]
    questions: dict[str, Question]
    # Each choice's wording in other languages.
    wordings: dict[str, tuple[str, ...]]
    practice: Recording
    probes: dict[str, Probes]
    hints: dict[str, Hint]
    language: str = "en"
    catalogue: dict[str, str] = {}


class Key(Struct, frozen=True):
    accepted: tuple[str, ...]
    tolerance: float
    explanation: str


class Secrets(Struct, frozen=True):
    # Empty when one's own work is checked, on the practice inputs.
    grading: Recording
    keys: dict[str, Key]
