"""The cells that markers fill in, and the code by which a row remembers how it was written."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.reports.grades_csv import without_guards
from autograder.results.marks import ADJUSTMENT, COMMENT, Entry, answer_digest
from autograder.results.model import Result
from autograder.storage import digest

_NUMBER = re.compile(
    r"(?P<number>[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?P<percent>%?)"
)
# What keyboards, word processors and other languages give for the signs of a number.
_SIGNS = str.maketrans("−–,", "--.")
_SPACE_BESIDE_SIGN = re.compile(r"(?<=^[-+])\s+|\s+(?=%$)")
# Starts with a letter, so that no spreadsheet takes it for a number.
_CODE = re.compile(r"r((?:-[0-9a-f]{10})+)")


@dataclass(frozen=True)
class StudentCells:
    """One student's cells, as the results folder now has them."""

    result: Result
    entries: Mapping[str, Entry]

    def columns(self) -> list[str]:
        """The names of the cells: each scored answer, the adjustment and the comment."""
        scored = [name for name, answer in self.result.written.items() if answer.points]
        return [*scored, ADJUSTMENT, COMMENT]

    def answer(self, column: str) -> str:
        """The digest of the answer that the column marks, if it marks one."""
        written = self.result.written
        return answer_digest(written[column]) if column in written else ""

    def value(self, column: str) -> str:
        """What a new sheet shows. A mark on an answer that has since changed is left out."""
        entry = self.entries.get(column)
        return entry.value if entry and entry.answer == self.answer(column) else ""

    def parsed(self, column: str, typed: str) -> str:
        """Gives the standard form of what a marker typed, or raises ValueError to say why not."""
        if column == COMMENT or not typed:
            return "\n".join(without_guards(typed).splitlines())
        typed = unicodedata.normalize("NFKC", typed).translate(_SIGNS)
        found = _NUMBER.fullmatch(_SPACE_BESIDE_SIGN.sub("", typed))
        if column != ADJUSTMENT:
            most = self.result.written[column].points
            if not found or found["percent"] or not 0 <= float(found["number"]) <= most:
                raise ValueError(f"a mark for {column} is a number from 0 to {most:g}")
        elif not found:
            raise ValueError("an adjustment is points, such as -5 or 2, or a share, such as -10%")
        elif abs(float(found["number"])) > (100 if found["percent"] else self.result.max_score):
            raise ValueError(f"an adjustment is at most {self.result.max_score:g} points, or 100%")
        return f"{float(found['number']) + 0.0:.6f}".rstrip("0").rstrip(".") + found["percent"]

    def stamp(self, *facts: str) -> str:
        """A short digest of some facts about this student's row."""
        return digest(self.result.assignment, self.result.student, *facts)[:10]

    def row_code(self) -> str:
        """Stamps for the student, then for each cell's value, and for each answer that is shown."""
        stamps = [self.stamp(), *(self.stamp(name, self.value(name)) for name in self.columns())]
        stamps += [self.stamp(self.answer(name)) for name in self.columns() if self.answer(name)]
        return "-".join(["r", *stamps])


def stamps_in(row_code: str) -> list[str]:
    """Takes a row's code apart. Anything else has no stamps."""
    found = _CODE.fullmatch(row_code.lower())
    return found[1].split("-")[1:] if found else []
