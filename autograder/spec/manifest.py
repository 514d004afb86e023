"""What `assignment.toml` and the quiz files may say."""

from typing import Any, Literal

from msgspec import Struct

QUIZ = "quiz"
QUIZ_NAMES = ("quiz_answers", "QUIZ_ANSWERS", "answers", "ANSWERS", "quiz", "QUIZ")
# The entry of the quiz's table that decides which variants a student gets.
STUDENT_ID = "student_id"

# A curve is a vector that feedback may plot. Data is compared as it comes.
# A plot is what the function draws, whatever it returns.
ReturnKind = Literal["number", "vector", "curve", "matrix", "text", "data", "plot"]


class Declared(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A name that the student defines, which is also the part of that name."""

    also_called: tuple[str, ...] = ()
    # Functions, methods or modules, bare or dotted, that it may not use.
    forbid: tuple[str, ...] = ()


class Function(Declared, frozen=True):
    """Without `returns`, a check receives exactly what was returned."""

    returns: dict[str, ReturnKind] = {}
    # Stored courses hold this key. What a function builds on is read from the student's code.
    builds_on: tuple[str, ...] = ()


class Class(Declared, frozen=True):
    """Its objects stay in the student's process, and checks use them from outside."""


class Variable(Declared, frozen=True):
    """A top-level value that the student works out."""


class Joint(Struct, frozen=True, forbid_unknown_fields=True):
    """A part that is earned only when the parts that it joins work."""

    joins: tuple[str, ...]


class Manifest(Struct, frozen=True, forbid_unknown_fields=True):
    """An assignment.toml."""

    title: str
    functions: dict[str, Function] = {}
    classes: dict[str, Class] = {}
    variables: dict[str, Variable] = {}
    parts: dict[str, Joint] = {}
    data: tuple[str, ...] = ()
    # What students may import, besides the standard library and what the checker itself needs.
    # None allows the usual libraries, and has students install only those that the lesson uses.
    requirements: tuple[str, ...] | None = None
    # Functions that the student brings from earlier work. They earn nothing and cost nothing.
    brought: tuple[str, ...] = ()
    # With the functions' parameters: variables that it is a mistake to read from the top level.
    never_global: tuple[str, ...] = ()
    cpu_seconds: float = 3.0
    # Whether written answers earn their points outside nbgrader, where they always do.
    score_written: bool = False
    # Whether each student id gets a quiz of its own.
    quiz_variants: bool = False

    def declared(self) -> dict[str, Declared]:
        """The functions, classes and variables."""
        return {**self.functions, **self.classes, **self.variables}

    def spellings(self) -> dict[str, tuple[str, ...]]:
        """For each name that is looked for in a submission, all that it may be called."""
        names = {name: (name, *part.also_called) for name, part in self.declared().items()}
        return names | {name: (name,) for name in self.brought} | {QUIZ: QUIZ_NAMES}

    def returns(self, name: str) -> dict[str, ReturnKind]:
        """The declared results of a function. Nothing else has any."""
        return self.functions[name].returns if name in self.functions else {}

    def plots(self) -> tuple[str, ...]:
        """The functions whose result is what they draw."""
        return tuple(name for name, f in self.functions.items() if "plot" in f.returns.values())


class Variant(Struct, frozen=True, omit_defaults=True):
    """One form of a graded question. If it has `numbers`, they go into the text's braces."""

    text: str
    choices: tuple[str, ...] = ()
    numbers: dict[str, str] = {}


class Question(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One with an `answer` here, in the open, is for practice and earns nothing."""

    kind: Literal["single", "multiple", "numeric"]
    text: str
    choices: tuple[str, ...] = ()
    points: float = 1.0
    answer: str | float | None = None
    explanation: str = ""
    # By their ids. They are compiled from quiz_pool.toml, and not written in quiz.toml.
    variants: dict[str, Variant] = {}

    @property
    def graded(self) -> bool:
        return self.answer is None


class QuizNote(Struct, frozen=True, forbid_unknown_fields=True):
    """The staff's side of a graded question. Its answer is in the reference."""

    explanation: str
    also_accept: tuple[str | float, ...] = ()
    tolerance: float = 0.005


class Scenario(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of quiz_pool.toml: another way to ask a graded question, with its answer."""

    text: str
    explanation: str
    # Those of the question, unless they are given. So is the tolerance.
    choices: tuple[str, ...] = ()
    answer: str | float | None = None
    also_accept: tuple[str | float, ...] = ()
    tolerance: float | None = None
    # The values that each name in the text's braces may have. Each combination is a variant.
    numbers: dict[str, list[Any]] = {}
    # Python that sets `answer`, and any other name that the explanation has in braces.
    code: str = ""
