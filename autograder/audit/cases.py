"""The submissions whose verdicts are known beforehand, and what is wrong if they get another."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.course import lesson
from autograder.course.assignment import Assignment
from autograder.course.samples import Composer
from autograder.evaluation.judge import Judge
from autograder.intake.reading import notebook_source
from autograder.results.model import Result
from autograder.sources import Cell, Source

Expected = Literal["full", "zero", "named"]


@dataclass(frozen=True)
class Case:
    """A submission, and the verdict that is due to it."""

    label: str
    sources: tuple[Source, ...]
    expected: Expected
    mistake: str = ""
    # Where only these can differ from the reference.
    parts: tuple[str, ...] = ()
    # The parts that the sample itself defines.
    defines: tuple[str, ...] = ()


def basic_cases(assignment: Assignment) -> list[Case]:
    """The reference and the stubs."""

    def script(text: str) -> tuple[Source, ...]:
        return (Source(assignment.reference.name, (Cell(None, text),)),)

    notebook = notebook_source(f"{assignment.name}.ipynb", lesson.notebook(assignment).encode())
    return [
        Case(_shown(assignment, assignment.reference), script(assignment.reference_text), "full"),
        Case("the reference without demo cells", script(lesson.solved_script(assignment)), "full"),
        Case("the stub script", script(lesson.script(assignment)), "zero"),
        Case("the stub notebook", (notebook,), "zero"),
    ]


def sample_cases(assignment: Assignment) -> list[Case]:
    """Each form of each right solution and mistake."""
    composer = Composer(assignment)
    cases = []
    for sample in (*assignment.right, *assignment.conventions, *assignment.mistakes):
        for number, form in enumerate(sample.forms, 1):
            label = _shown(assignment, sample.path) + f", form {number}" * (len(sample.forms) > 1)
            expected: Expected = "named" if sample in assignment.mistakes else "full"
            sources = composer.sources(composer.cells(form))
            defines = tuple(
                name for name in composer.defines(form) if name in assignment.manifest.declared()
            )
            cases.append(
                Case(label, sources, expected, sample.name, composer.reached_by(form), defines)
            )
    return cases


def _shown(assignment: Assignment, path: Path) -> str:
    return path.relative_to(assignment.root).as_posix()


def complaint(judge: Judge, case: Case) -> str | None:
    """What is wrong with the verdict that the case gets, if anything is."""
    result = judge.result("audit", case.sources, only=case.parts, suspects=False)
    if result.score is None:
        return f"{result.status}: {result.message}"
    if case.expected == "zero":
        return f"earns {result.score:g}, and should earn 0" if result.score else None
    lost = {name: part for name, part in result.parts.items() if part.status != "passed"}
    if case.expected == "full":
        return next((f"fails {name}: {part.message[:600]}" for name, part in lost.items()), None)
    # At home nobody learns whether a variable is right.
    unseen = not judge.secrets and any(judge.parts[name].guessable for name in case.defines)
    return _misnamed(result, case.mistake) if lost or unseen else "passes every check"


def _misnamed(result: Result, mistake: str) -> str | None:
    for name, part in result.parts.items():
        if part.status not in ("passed", "blocked") and part.mistake != mistake:
            if part.mistake:
                return f"is taken for {part.mistake} in {name}"
            return (
                f"fails {name}, but is not recognised. Either another mistake returns just the "
                "same, or it shows in no drawn comparison with the reference: then give the "
                f'check that catches it mistake="{mistake}"'
            )
    return None
