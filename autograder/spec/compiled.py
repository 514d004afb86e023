"""All that judging needs. A handout carries a `PublicSpec`, and never the `Secrets`."""

from msgspec import Struct

from autograder.spec.manifest import Manifest, Question


class Exchange(Struct, array_like=True, frozen=True):
    """An encoded request, and the reference's encoded outcome."""

    request: bytes
    outcome: bytes


class Example(Struct, array_like=True, frozen=True):
    """One run of a check's body."""

    # What Hypothesis drew, encoded.
    arguments: bytes
    # Which of the `parametrize` cases it is.
    case: int
    # What the check asked of `reference`, in order.
    answers: tuple[Exchange, ...]
    # What it asked of `student`, in order. None for a request that is built from a result.
    script: tuple[bytes | None, ...]
    # Whether it is the same under every seed.
    pinned: bool
    # What the reference draws in the student's place, where `answers` do not hold it.
    plots: tuple[Exchange, ...] = ()


class RecordedCheck(Struct, frozen=True):
    """A check's examples, smallest first, and what running it on the reference has shown."""

    examples: tuple[Example, ...]
    # Whether passing it shows real work: no constant, nor an argument handed back, would.
    evidence: bool = False
    # Whether it is about what a call does to its arguments, which are then changed in place.
    in_place: bool = False
    # The operators and methods by which it hands data to an object of the student's.
    operations: tuple[str, ...] = ()
    # Whether it reads a variable of the reference's. It is then not run at home.
    secret: bool = False
    # The graded names that it asks the student for.
    names: tuple[str, ...] = ()
    # The solutions that do no work, and yet pass it.
    passed_by: tuple[str, ...] = ()


# By the name of the check.
Recording = dict[str, RecordedCheck]


class Hint(Struct, frozen=True):
    """What a student who has made a known mistake is told."""

    title: str
    text: str


class Signature(Struct, array_like=True, frozen=True):
    """What one form of a known mistake returns on the probes; None where that is chaotic."""

    mistake: str
    first_wrong: int
    outcomes: tuple[bytes | None, ...]


class Probes(Struct, frozen=True):
    """Small practice inputs of one part, by which its mistakes are told apart."""

    # Lone calls, where the checks make those. Else whole examples, by check and position.
    calls: tuple[bytes, ...]
    examples: tuple[tuple[str, int], ...]
    # The outcomes of the reference, then of each other convention.
    right: tuple[tuple[bytes, ...], ...]
    wrong: tuple[Signature, ...] = ()


class Libraries(Struct, frozen=True):
    """What student code may import, besides the standard library."""

    # The lines of the handout's requirements.txt.
    requirements: tuple[str, ...] = ()
    # For each top-level module, those to import before any student's time starts to count.
    modules: dict[str, tuple[str, ...]] = {}
    # The modules that the checks' arguments need.
    always: tuple[str, ...] = ()
    # Lines like `requirements`, for libraries that only a student who wants them installs.
    optional: tuple[str, ...] = ()


class PublicSpec(Struct, frozen=True):
    """An assignment, without anything that gives an answer away."""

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
    libraries: Libraries = Libraries()
    # The names of the written answers. Those that are scored are in `points` too.
    written: tuple[str, ...] = ()

    def automatic_points(self) -> dict[str, float]:
        """The points of the parts that no person has to mark."""
        return {name: most for name, most in self.points.items() if name not in self.written}


class Key(Struct, frozen=True):
    """The right answers to a graded question."""

    accepted: tuple[str, ...]
    tolerance: float
    explanation: str
    # Of a variant: the name of its scenario, and what goes into the explanation's braces.
    scenario: str = ""
    values: dict[str, str] = {}
    # Of a question that has variants: their keys, by their ids.
    variants: "dict[str, Key]" = {}


class Helper(Struct, frozen=True):
    """The reference's code for one name, to stand in for a student's wrong one."""

    code: str
    # The graded names that this code defines.
    holds: tuple[str, ...]


class Secrets(Struct, frozen=True):
    """What only the staff's side holds."""

    # Empty when one's own work is checked, on the practice inputs.
    grading: Recording
    keys: dict[str, Key]
    helpers: dict[str, Helper] = {}
