"""Reads the names in a Brightspace download, and keeps each student's latest attempt."""

import re
from collections import defaultdict
from collections.abc import Sequence

from autograder.intake.submissions import Download, Entry, Item, match_names, named_submission
from autograder.results.identity import Identity

# "12345-67890 - Sam Lee - Oct 1, 2026 305 PM" is a folder, or is followed by " - work.py".
_NAME = re.compile(
    r"(?P<attempt>(?P<user>[0-9]+)-(?P<assignment>[0-9]+) ?- (?P<name>.+?) - "
    r"(?P<date>(?:(?! - ).){0,25}?[0-9]{4}(?:(?! - ).){0,12}?) "
    r"(?P<hour>[0-9]{1,2})[:_.h]?(?P<minute>[0-9]{2})(?:[ _]?(?P<half>[AaPp])\.? ?[Mm]\.?)?)"
    r"(?: - (?P<file>.+))?"
)
_YEAR_FIRST = re.compile(r"([0-9]{4})\D+([0-9]{1,2})\D+([0-9]{1,2})\D*")
# How each month's name starts in English, Dutch, French, German, Portuguese and Spanish.
_MONTHS = (
    "jan|ene", "f[eé][bv]", "m[aä]r|mrt|maa", "a[pbv]r", "ma[yi]|mei", "jun|juin",
    "jul|juil", "aug|ago|ao", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]",
)  # fmt: skip


def read(entries: Sequence[Entry]) -> Download | None:
    fitting, others = match_names(_NAME, entries)
    if not fitting:
        return None
    students: defaultdict[tuple[str, ...], list[tuple[Entry, re.Match[str]]]] = defaultdict(list)
    for entry, found in fitting:
        students[found.group("user", "assignment")].append((entry, found))
    submissions, skipped, doubt = [], [], ""
    for files in students.values():
        attempts = [found for _, found in files]
        last = max(attempts, key=lambda found: (_date(found), _time(found)))
        if len({found["date"] for found in attempts}) > 1 and not all(map(_date, attempts)):
            doubt = (
                f'The date in "{last.string}" is not clear, so the latest attempt is not known. '
                "Set Brightspace to English and download again, or remove the earlier attempts."
            )
        items: list[Item] = []
        for entry, found in files:
            if found["attempt"] == last["attempt"]:
                items += entry.file_as(found["file"] or entry.name)
            else:
                skipped.append(f"{entry.name}: replaced by a later attempt")
        prefix = last["attempt"] + (" - " if last["file"] else "/")
        identity = Identity("brightspace", last["user"], last["name"], prefix=prefix)
        submissions.append(named_submission(identity, items))
    others = [entry for entry in others if entry.name != "index.html"]
    return Download("brightspace", submissions, others, skipped, doubt)


def _time(found: re.Match[str]) -> tuple[int, int]:
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] in "Pp" else 0)
    return hour, int(found["minute"])


def _date(found: re.Match[str]) -> tuple[int, ...]:
    """The year, month and day, or nothing if they are not clear."""
    text = found["date"].casefold()
    if numbers := _YEAR_FIRST.fullmatch(text):
        return tuple(map(int, numbers.groups()))
    months = [n for n, start in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{start})", text)]
    year_and_day = sorted(map(int, re.findall(r"[0-9]+", text)), reverse=True)
    if len(months) != 1 or len(year_and_day) != 2:
        return ()
    return year_and_day[0], months[0], year_and_day[1]
