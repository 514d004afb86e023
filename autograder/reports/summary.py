"""A class's results in a terminal."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from autograder.reports.terminal import plain
from autograder.results.model import Result

_MAX_LISTED = 10


def show(
    console: Console, results: Sequence[Result], skipped: Sequence[str] = (), reused: int = 0
) -> None:
    graded = [result for result in results if result.score is not None]
    line = f"Graded {len(graded)} of {len(results)} submissions"
    line += f" ({reused} unchanged since the last run)." if reused else "."
    if graded:
        mean = sum(result.score or 0 for result in graded) / len(graded)
        console.print(f"{line} Mean score {mean:.1f} / {graded[0].max_score:g}.", highlight=False)
        console.print(_by_part(graded))
    else:
        console.print(line, highlight=False)
    unscored = [result for result in results if result.score is None]
    unscored.sort(key=lambda result: result.status)
    lines = [f"{r.student}: {r.status}. {' '.join(r.message.split())[:300]}" for r in unscored]
    _listed(console, "No score, so please look at these:", lines)
    _listed(console, "Left out:", skipped)


def _by_part(results: Sequence[Result]) -> Table:
    table = Table("part", "passed", "mean", "commonest mistake", box=box.SIMPLE_HEAD)
    table.columns[1].justify = table.columns[2].justify = "right"
    for name, first in results[0].parts.items():
        parts = [result.parts[name] for result in results]
        passed = sum(part.status == "passed" for part in parts)
        mean = sum(part.score for part in parts) / len(parts)
        mistakes = Counter(part.mistake for part in parts if part.mistake).most_common(1)
        commonest = "".join(f"{mistake} ({count})" for mistake, count in mistakes)
        table.add_row(
            name, f"{passed / len(parts):.0%}", f"{mean:.1f} / {first.max_score:g}", commonest
        )
    return table


def _listed(console: Console, heading: str, lines: Sequence[str]) -> None:
    if lines:
        console.print(plain(heading, "bold yellow"))
        for line in lines[:_MAX_LISTED]:
            console.print(plain(f"  {line}"), soft_wrap=True)
        if len(lines) > _MAX_LISTED:
            console.print(f"  and {len(lines) - _MAX_LISTED} more", highlight=False)
        console.print()


def show_files(console: Console, folder: Path) -> None:
    for label, name in (
        ("Report", "report.html"),
        ("Grades", "grades.csv"),
        ("Feedback", "feedback"),
    ):
        console.print(plain(f"{label + ':':<10}{folder / name}"), soft_wrap=True)
