"""A class's results in a terminal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from autograder.reports import quiz_ids
from autograder.reports.terminal import plain
from autograder.results.model import Result

_MAX_LISTED = 10


@dataclass(frozen=True)
class Summary:
    """What a run did. Each list of text has a line an item."""

    results: list[Result]
    # How many results were stored already.
    reused: int
    folder: Path
    skipped: list[str] = field(default_factory=list)
    # Students who are kept from an earlier run.
    absent: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Said first: how the file names were read, or what was written.
    reading: str = ""


def show(console: Console, summary: Summary) -> None:
    """Prints the class's scores, and then all that needs a look."""
    results, reused = summary.results, summary.reused
    if summary.reading:
        console.print(plain(summary.reading), soft_wrap=True)
    graded = [result for result in results if result.status == "graded"]
    line = f"Graded {len(graded)} of {len(results)} submissions"
    line += f" ({reused} unchanged since the last run)." if reused else "."
    if scores := [result.score for result in results if result.score is not None]:
        line += f" Mean score {sum(scores) / len(scores):.1f} / {graded[0].max_score:g}."
    console.print(line, highlight=False, soft_wrap=True)
    if graded:
        console.print(_by_part(graded))
    unscored = [result for result in results if result.status != "graded"]
    unscored.sort(key=lambda result: result.status)
    lines = [f"{r.student}: {r.status}. {' '.join(r.message.split())[:300]}" for r in unscored]
    _listed(console, "No score, so please look at these:", lines)
    doubts = [f"{student}: {text}" for student, text in quiz_ids.doubts(results)]
    _listed(console, "Please look at the quiz ids of these:", doubts)
    _listed(console, "Left out:", summary.skipped)
    heading = "Absent from this run, and kept from an earlier one (--prune removes them):"
    _listed(console, heading, summary.absent)
    _listed(console, "Please note:", summary.warnings, most=len(summary.warnings))


def _by_part(results: Sequence[Result]) -> Table:
    table = Table("part", "passed", "mean", "commonest mistake", box=box.SIMPLE_HEAD)
    table.columns[1].justify = table.columns[2].justify = "right"
    for name, first in results[0].parts.items():
        if first.by_hand:
            continue
        parts = [result.parts[name] for result in results if name in result.parts]
        passed = sum(part.status == "passed" for part in parts)
        mean = sum(part.score for part in parts) / len(parts)
        mistakes = Counter(part.mistake for part in parts if part.mistake).most_common(1)
        commonest = "".join(f"{mistake} ({count})" for mistake, count in mistakes)
        table.add_row(
            plain(name),
            f"{passed / len(parts):.0%}",
            f"{mean:.1f} / {first.max_score:g}",
            plain(commonest),
        )
    return table


def _listed(console: Console, heading: str, lines: Sequence[str], most: int = _MAX_LISTED) -> None:
    if lines:
        console.print(plain(heading, "bold yellow"))
        for line in lines[:most]:
            console.print(plain(f"  {line}"), soft_wrap=True)
        if len(lines) > most:
            console.print(f"  and {len(lines) - most} more", highlight=False)
        console.print()


def named(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more


def show_files(console: Console, folder: Path) -> None:
    """Says where the reports of a results folder are."""
    for label, name in (
        ("Report", "report.html"),
        ("Grades", "grades.csv"),
        ("Feedback", "feedback"),
    ):
        console.print(plain(f"{label + ':':<10}{folder / name}"), soft_wrap=True)
