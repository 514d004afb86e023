"""What `assignment.toml` and the quiz files may say."""

from typing import Literal

from msgspec import Struct

QUIZ = "quiz"
QUIZ_NAMES = ("quiz_answers", "QUIZ_ANSWERS", "answers", "ANSWERS", "quiz", "QUIZ")

# A curve is a vector that feedback may plot. Data is compared as it comes.
# A plot is what the function draws, whatever it returns.
ReturnKind = Literal["number", "vector", "curve", "matrix", "text", "data", "plot"]


class Function(Struct, frozen=True, forbid_unknown_fields=True):
    """A graded function, which is also the part of that name."""

    returns: dict[str, ReturnKind]
    also_called: tuple[str, ...] = ()
    # If it fails while it calls one of these that is itself wrong, that one is the cause.
    builds_on: tuple[str, ...] = ()


class Joint(Struct, frozen=True, forbid_unknown_fields=True):
    """A part that is earned only when the functions that it joins work."""

    joins: tuple[str, ...]


class Manifest(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    functions: dict[str, Function]
    parts: dict[str, Joint] = {}
    data: tuple[str, ...] = ()
    # With the functions' parameters: variables that it is a mistake to read from the top level.
    never_global: tuple[str, ...] = ()
    cpu_seconds: float = 3.0

    def spellings(self) -> dict[str, tuple[str, ...]]:
        names = {name: (name, *f.also_called) for name, f in self.functions.items()}
        return names | {QUIZ: QUIZ_NAMES}

    def plots(self) -> tuple[str, ...]:
        return tuple(name for name, f in self.functions.items() if "plot" in f.returns.values())


class Question(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One with an `answer` here, in the open, is for practice and earns nothing."""

    kind: Literal["single", "multiple", "numeric"]
    text: str
    choices: tuple[str, ...] = ()
    points: float = 1.0
    answer: str | float | None = None
    explanation: str = ""

    @property
    def graded(self) -> bool:
        return self.answer is None


class QuizNote(Struct, frozen=True, forbid_unknown_fields=True):
    """The staff's side of a graded question. Its answer is in the reference."""

    explanation: str
    also_accept: tuple[str | float, ...] = ()
    tolerance: float = 0.005
