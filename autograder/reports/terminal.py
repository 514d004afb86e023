"""One student's result in a terminal: progress by part, then the first thing to fix."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.columns import Columns
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.measure import Measurement
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from autograder.language import N_, _, is_wide, line_breaks
from autograder.results.model import Failure, LineValues, PartResult, PartStatus, Result
from autograder.results.wording import in_language, lines, suspects, suspicion, variable, where
from autograder.text import visible

_MAX_CALL_LENGTH = 700
_MAX_VALUE_LINES = 4
_STATUS: dict[PartStatus, tuple[str, str, str]] = {
    "passed": ("✓", "green", N_("passed")),
    "failed": ("✗", "red", N_("not right yet")),
    "error": ("✗", "red", N_("raises an error")),
    "timeout": ("✗", "red", N_("does not finish")),
    "unattempted": ("○", "dim", N_("to do")),
    "blocked": ("○", "yellow", N_("waits for another part")),
}


def plain(text: str, style: str = "") -> Text:
    return Text(visible(text, "?"), style)


def show(console: Console, result: Result, scores: bool = False, everything: bool = False) -> None:
    """`everything` explains every part that is not passed, and shortens nothing."""
    result = in_language(result)
    if result.status != "graded":
        console.print(_Wrapped(plain(result.message, "red")))
        return
    notes = (*result.notes, *(note for part in result.parts.values() for note in part.notes))
    head = Group(_progress(result, scores), *(indented(plain(note, "dim"), 1) for note in notes))
    with console.capture() as whole:
        console.print(head)
        _next_steps(console, result, everything)
    # The line after ours holds the prompt, and in watch mode one more is taken.
    too_tall = console.is_terminal and whole.get().count("\n") > console.height - 2
    console.print(_marks(result) if too_tall and not everything else head)
    _next_steps(console, result, everything)


def _next_steps(console: Console, result: Result, everything: bool) -> None:
    open_parts = [(name, part) for name, part in result.parts.items() if part.status != "passed"]
    # What waits for another part is not the thing to work on.
    open_parts.sort(key=lambda item: item[1].status == "blocked")
    for name, part in open_parts if everything else open_parts[:1]:
        console.print()
        heading = name if everything else _("Next: {part}").format(part=name)
        console.print(plain(heading, "bold"))
        if part.mistake_title:
            gap = "" if is_wide(part.mistake_title[-1]) else " "
            title = plain(part.mistake_title, "bold magenta")
            console.print(indented(Text.assemble(title, gap, plain(part.hint))))
        if part.suspect:
            console.print(indented(plain(suspicion(part), "bold magenta")))
        for place in suspects(part):
            console.print(indented(plain(f"{_(where(place))}: {place.code}"), 4))
        if part.pattern:
            console.print(indented(plain(part.pattern)))
        if part.failure:
            _explain(console, part.failure, everything)
            _values(console, part.failure.values if everything else _telling_values(part))
    if not open_parts and len(result.parts) > 1:
        console.print(plain("\n" + _("Every check passes."), "bold green"))


def _progress(result: Result, scores: bool) -> Table:
    table = Table.grid(padding=(0, 2))
    for name, part in result.parts.items():
        mark, style, words = _STATUS[part.status]
        if part.status == "passed" and not part.max_score:
            words = N_("for staff to mark") if part.by_hand else N_("all answered")
        score = (
            f"{part.score:g} / {part.max_score:g}" if scores and not part.by_hand else _count(part)
        )
        table.add_row(Text(f" {mark} {name}", style), Text(score, justify="right"), _(words))
    if scores:
        total = Text(f"{result.score:g} / {result.max_score:g}", "bold", justify="right")
        table.add_row(Text("   " + _("total"), "bold"), total)
    return table


def _marks(result: Result) -> Columns:
    """The progress in a line or two."""
    marks = ((name, *_STATUS[part.status]) for name, part in result.parts.items())
    return Columns([Text(f"{mark} {name}", style) for name, mark, style, _words in marks])


def _count(part: PartResult) -> str:
    if not part.checks:
        return ""
    passed = sum(bool(check.passed) for check in part.checks)
    return _("{passed} of {total} checks").format(passed=passed, total=len(part.checks))


def _explain(console: Console, failure: Failure, whole: bool) -> None:
    for role, text in lines(failure):
        if role != "call":
            style = "dim" if role in ("check", "error") else ""
            console.print(indented(plain(text, style), 4 if role == "error" else 2))
        elif whole or len(text) <= _MAX_CALL_LENGTH:
            # Unwrapped, so that it can be copied as it stands.
            console.print(plain(textwrap.indent(text, "    ")), soft_wrap=True)
        else:
            console.print(indented(plain(_("The input is long: --all shows it whole."), "dim")))


def _telling_values(part: PartResult) -> list[LineValues]:
    """The screen is small, so only those of a few lines near the fault. A hint says more."""
    if part.mistake or not part.failure:
        return []
    values, near = part.failure.values, (*suspects(part), *part.failure.traceback[-1:])
    nearest = sorted(values, key=lambda v: abs(v.place.line - near[0].line) if near else 0)
    return [line for line in values if line in nearest[:_MAX_VALUE_LINES]]


def _values(console: Console, values: Sequence[LineValues]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="dim", no_wrap=True)
    table.add_column(overflow="fold", max_width=console.width * 2 // 5)
    table.add_column(overflow="fold", style="cyan")
    for line in values:
        seen = "\n".join(map(variable, line.variables))
        table.add_row(str(line.place.line), plain(line.place.code), plain(seen))
    if values:
        console.print(indented(plain(_("Your variables in this call:"))))
        console.print(Padding(table, (0, 0, 0, 4), expand=False))


def indented(text: Text, by: int = 2) -> RenderableType:
    """Wrapped, also where the text has no spaces."""
    wide = any(map(is_wide, text.plain))
    return Padding(_Wrapped(text) if wide else text, (0, 0, 0, by), expand=False)


class _Wrapped:
    """Rich breaks lines at spaces only, and so takes a Chinese sentence for one long word."""

    def __init__(self, text: Text) -> None:
        self._text = text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        for line in self._text.split():
            for piece in line.divide(line_breaks(line.plain, options.max_width)):
                piece.rstrip()
                yield piece

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement.get(console, options, self._text)
