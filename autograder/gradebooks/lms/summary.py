"""A file that is ready for the LMS, and what the instructor is told about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.intake.names import printable
from autograder.results.model import Result


@dataclass(frozen=True)
class Upload:
    content: bytes
    # What it holds, such as "3 grades".
    description: str
    # Under each heading, a line for each student concerned.
    lists: Mapping[str, Sequence[str]]
    note: str = ""

    def lines(self, path: Path) -> list[str]:
        lines = [f"Wrote {path}: {self.description}."]
        for heading, students in self.lists.items():
            if students:
                lines += [f"{heading} ({len(students)}):", *(f"  {each}" for each in students)]
        return [printable(line) for line in (*lines, self.note) if line]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def why_no_score(result: Result) -> str:
    if result.status != "graded":
        return result.status.replace("_", " ")
    return "not fully marked yet" if result.score is None else "nothing is worth points"
