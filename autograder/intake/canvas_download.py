"""Reads the names in a Canvas download, which ordinary file names can resemble."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from autograder.intake import names
from autograder.intake.entries import functions_in
from autograder.intake.submissions import Download, Entry, match_names, named_submission
from autograder.results.identity import Identity

_NAME = re.compile(
    r"(?:(?P<name>[^\s.]*?)_)??(?P<late>LATE_|late_)?"
    r"(?:(?P<anonymous>anon_[A-Za-z0-9]{5})|(?<=_)(?P<user>[1-9][0-9]*))_"
    r"(?:(?P<attachment>[1-9][0-9]*)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
# Canvas renames a student's second upload of work.py to work-1.py.
_UPLOAD_NUMBER = re.compile(r"-[0-9]{1,3}(?=\.[^.]+$)")
_MOST_FILES_OF_A_STUDENT = 5
# So many different names are people's, and not those of sections or assignments.
_MANY_NAMES = 5
_SMALL_NUMBER = 100


class _Attachment(Struct, frozen=True):
    """`number` is 0 for typed text or a link."""

    entry: Entry
    name: str
    late: bool
    user: str
    number: int
    file: str


_Students = Mapping[str, Sequence[_Attachment]]


def read(entries: Sequence[Entry]) -> Download | None:
    students, others, _ = _students(entries, groups=False)
    return _download("canvas", students, others) if students else None


def read_groups(entries: Sequence[Entry]) -> Download | None:
    students, others, _ = _students(entries, groups=True)
    return _download("canvas-groups", students, others) if students else None


def read_if_likely(entries: Sequence[Entry]) -> Download | None:
    students, others, doubt = _students(entries, groups=False)
    if not _could_be_canvas(students, others):
        return None
    return replace(_download("canvas", students, others), doubt=_merge_doubt(students) or doubt)


def _attachment(entry: Entry, found: re.Match[str], name: str) -> _Attachment:
    user, number = found["anonymous"] or found["user"], int(found["attachment"] or 0)
    file = found["file"] or found["page"]
    return _Attachment(entry, name, bool(found["late"]), user, number, file)


def _students(entries: Sequence[Entry], *, groups: bool) -> tuple[_Students, list[Entry], str]:
    """Each user's files, the other entries, and any doubt about which number is the user's.

    In group_1_103_9004_work.py, either the name ends in a number or the file's starts with one.
    """
    fitting, others = match_names(_NAME, entries)
    files = [_attachment(entry, found, found["name"] or "") for entry, found in fitting]
    readings = [(file, _as_numbered_group(file)) for file in files]
    clear = [file for file, group in readings if not group]
    clear_users = {(file.name, file.user) for file in clear}
    in_order = sorted(file.number for file in clear if file.number) or [0]
    usual_number = in_order[len(in_order) // 2]
    numbers: defaultdict[str, set[int]] = defaultdict(set)
    for file, group in readings:
        if group:
            numbers[file.name].add(int(file.user))

    def is_usual(file: _Attachment) -> bool:
        # Canvas numbers all uploads in one sequence, so those of one assignment lie close.
        return usual_number // 2 < file.number < usual_number * 2

    students, doubt = defaultdict(list), ""
    for file, group in readings:
        if not group or (file.name, file.user) in clear_users:
            chosen = file
        elif is_usual(file) != is_usual(group):
            chosen = file if is_usual(file) else group
        elif groups or _are_counted(numbers[file.name]):
            chosen = group
        else:
            chosen = file
            if int(file.user) < _SMALL_NUMBER:
                doubt = (
                    f'"{file.entry.name}" may be from Canvas user {file.user}, or from the group '
                    f'"{group.name}". Give --layout canvas or --layout canvas-groups or, if it is '
                    "not from Canvas, --layout plain."
                )
        students[chosen.user].append(chosen)
    return students, others, doubt


def _are_counted(numbers: set[int]) -> bool:
    """Whether the numbers after one name count groups, as in group_1 and group_2."""
    return len(numbers) > 1 and min(numbers) < _SMALL_NUMBER


def _as_numbered_group(file: _Attachment) -> _Attachment | None:
    found = _NAME.fullmatch(f"_{file.number}_{file.file}")
    if not found or found["name"] or file.late or not file.user.isdigit():
        return None
    return _attachment(file.entry, found, f"{file.name}_{file.user}")


def _could_be_canvas(students: _Students, others: Sequence[Entry]) -> bool:
    if not students or len(students) < sum(entry.may_be_student for entry in others):
        return False
    if len(students) == 1:
        # hw_1_2031_ada.py and hw_1_2032_bo.py look like two files of a student with the id 1.
        [(user, files)] = students.items()
        most = _MOST_FILES_OF_A_STUDENT if len(user) > 2 else 1
        if len({_stem(file) for file in files}) > most:
            return False
    return all(len({file.name for file in files}) == 1 for files in students.values())


def _merge_doubt(students: _Students) -> str:
    """Why files that Canvas's pattern puts together may be several people's, if they may."""
    code = [[file for file in files if file.entry.may_hold_code] for files in students.values()]
    # A student's own files have the names that others' have too, or differ only in their ending.
    users_of = Counter(stem for files in code for stem in {_stem(file) for file in files})
    merged = [files for files in code if len(set(map(_stem, files))) + _repeats(files) > 1]
    unexplained = [
        sum(users_of[stem] == 1 for stem in set(map(_stem, files))) + _repeats(files)
        for files in merged
    ]
    people = {files[0].name for files in students.values()}
    if not merged or any(user.startswith("anon_") for user in students):
        return ""
    if len(people) * 2 > len(students):
        most = _MOST_FILES_OF_A_STUDENT if len(people) >= _MANY_NAMES else 1
        has_late = any(file.late for files in students.values() for file in files)
        if has_late or sum(count > most for count in unexplained) * 2 <= len(students):
            return ""
    rivals = next((files for files in merged if not _are_modules(files)), None)
    if rivals is None:
        return ""
    first, second = rivals[:2]
    return (
        f'"{first.entry.name}" and "{second.entry.name}" may be two students\' work, or two files '
        f"of Canvas user {first.user}. Give --layout plain if each file is one student's, or "
        "--layout canvas if this is a Canvas download."
    )


def _are_modules(files: Sequence[_Attachment]) -> bool:
    """Whether each file defines functions, and none that another does."""
    if len(files) > _MOST_FILES_OF_A_STUDENT:
        return False
    defined = [functions_in(file.entry) for file in files]
    return all(defined) and sum(map(len, defined)) == len(set().union(*defined))


def _stem(file: _Attachment) -> str:
    return names.stem(_UPLOAD_NUMBER.sub("", file.file))


def _repeats(files: Sequence[_Attachment]) -> int:
    """Canvas would have renamed these."""
    return len(files) - len({file.file for file in files})


def _download(layout: str, students: _Students, others: list[Entry]) -> Download:
    download = Download(layout, [], others, [])
    for user, files in students.items():
        latest = _latest_attempt(files)
        items = [item for kept in latest for item in kept.entry.file_as(_importable(kept.file))]
        uploads = tuple(f"{kept.number}_{kept.file}" for kept in latest if kept.number)
        identity = Identity("canvas", user, latest[-1].name, latest[-1].late, uploads)
        download.submissions.append(named_submission(identity, items))
        download.skipped.extend(
            f"{earlier.entry.name}: replaced by a later upload"
            for earlier in sorted(set(files) - set(latest), key=lambda each: each.number)
        )
    return download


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
