"""Reads students' identities from the file names in a Canvas or Moodle download."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from autograder.intake import names
from autograder.intake.submissions import Entry, Item, Submission
from autograder.results.identity import Identity

_CANVAS = re.compile(
    r"(?:(?P<name>[^\s.]*?)_)??(?P<late>LATE_|late_)?"
    r"(?:(?P<anonymous>anon_[A-Za-z0-9]{5})|(?<=_)(?P<user>[1-9][0-9]*))_"
    r"(?:(?P<attachment>[1-9][0-9]*)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
# Canvas renames a student's second upload of work.py to work-1.py.
_UPLOAD_NUMBER = re.compile(r"-[0-9]{1,3}(?=\.[^.]+$)")
_MOST_FILES_OF_A_LONE_STUDENT = 5


class Download(Struct, frozen=True):
    """`others` are the entries that the LMS did not name."""

    submissions: list[Submission]
    others: list[Entry]
    skipped: list[str]


class _Attachment(Struct, frozen=True):
    entry: Entry
    name: str
    late: bool
    number: int
    file: str


def recognise(entries: Sequence[Entry]) -> Download | None:
    return _moodle(entries) or _canvas(entries)


def _submission(identity: Identity, items: Sequence[Item]) -> Submission:
    name = re.sub(r"[\s,]+", "_", identity.name)
    student = names.student_id(f"{name}_{identity.id}" if name else identity.id)
    return Submission(student, identity, tuple(items))


def _moodle(entries: Sequence[Entry]) -> Download | None:
    items: defaultdict[Identity, list[Item]] = defaultdict(list)
    others = []
    for entry in entries:
        if found := _MOODLE.fullmatch(entry.name):
            identity = Identity("moodle", found["id"], found["name"])
            items[identity] += entry.file_as(found["file"] or entry.name)
        else:
            others.append(entry)
    return Download([_submission(*pair) for pair in items.items()], others, []) if items else None


def _canvas(entries: Sequence[Entry]) -> Download | None:
    students: defaultdict[str, list[_Attachment]] = defaultdict(list)
    others = []
    for entry in entries:
        if found := _CANVAS.fullmatch(entry.name):
            number, file = int(found["attachment"] or 0), found["file"] or found["page"]
            attachment = _Attachment(entry, found["name"] or "", bool(found["late"]), number, file)
            students[found["anonymous"] or found["user"]].append(attachment)
        else:
            others.append(entry)
    if not _is_canvas(students, others):
        return None
    download = Download([], others, [])
    for user, attachments in students.items():
        latest = _latest_attempt(attachments)
        items = [item for kept in latest for item in kept.entry.file_as(_importable(kept.file))]
        identity = Identity("canvas", user, latest[-1].name, latest[-1].late)
        download.submissions.append(_submission(identity, items))
        download.skipped.extend(
            f"{earlier.entry.name}: replaced by a later upload"
            for earlier in sorted(set(attachments) - set(latest), key=lambda each: each.number)
        )
    return download


def _is_canvas(students: Mapping[str, Sequence[_Attachment]], others: Sequence[Entry]) -> bool:
    """Ordinary names can fit Canvas's pattern too, and must not merge two students into one."""
    strays = sum(e.is_folder or names.kind_of(e.name) is not names.FileKind.OTHER for e in others)
    if not students or len(students) < strays:
        return False
    if len(students) == 1:
        # hw_1_2031_ada.py and hw_1_2032_bo.py look like two files of a student with the id 1.
        [(user, attachments)] = students.items()
        files = {names.stem(_UPLOAD_NUMBER.sub("", each.file)) for each in attachments}
        if len(files) > (_MOST_FILES_OF_A_LONE_STUDENT if len(user) > 2 else 1):
            return False
    return all(len({each.name for each in files}) == 1 for files in students.values())


def _latest_attempt(attachments: Sequence[_Attachment]) -> list[_Attachment]:
    """Attempts meet when one download is unpacked over another. Attachment numbers only rise."""
    in_order = sorted(attachments, key=lambda each: each.number)
    # Every file of one attempt is late, or none is.
    by_file = {
        _UPLOAD_NUMBER.sub("", each.file).casefold(): each
        for each in in_order
        if each.late == in_order[-1].late
    }
    return list(by_file.values())


def _importable(file: str) -> str:
    """`import helpers` must still find what Canvas renamed to helpers-1.py."""
    return _UPLOAD_NUMBER.sub("", file) if file.endswith(".py") else file
