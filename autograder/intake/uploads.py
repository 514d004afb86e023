"""Collects the bytes of a submission's relevant files, within the limits."""

import hashlib
import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec import Struct, msgpack

from autograder.intake import archives, attachments, limits, names
from autograder.intake.flaws import Flaw, Refused
from autograder.intake.names import FileKind
from autograder.intake.submissions import Item, Submission

_READING_ORDER = {FileKind.SCRIPT: 0, FileKind.NOTEBOOK: 0, FileKind.ZIP: 1, FileKind.UNSURE: 2}
_NAMES_KEPT = 20
_INSTALLED_FOLDER = re.compile(rf"(?<![^/])(?:{'|'.join(names.INSTALLED)})(?![^/])", re.IGNORECASE)


class UploadedFile(Struct, frozen=True):
    """`data` is empty where there is a flaw, or where the name shows that it is not work."""

    path: str
    data: bytes = b""
    flaw: Flaw | None = None


class Upload(Struct, frozen=True):
    """Complete in itself, so that another machine can read it. `digest` covers all of it."""

    files: tuple[UploadedFile, ...]
    digest: str


@dataclass
class Allowance:
    """What is left of the limits."""

    size: int = limits.UPLOAD_BYTES
    files: int = limits.FILES
    entries: int = limits.ENTRIES


def fetch(submission: Submission) -> Upload:
    """Whatever is wrong with the student's files travels in the result."""
    allowance = Allowance()
    try:
        found = [each for item in submission.items for each in _walk(item, allowance)]
        files = collect(found, allowance)
    except Refused as refusal:
        files = [UploadedFile("", flaw=refusal.flaw)]
    digest = hashlib.sha256(msgpack.encode([(f.path, len(f.data), f.flaw) for f in files]))
    for file in files:
        digest.update(file.data)
    return Upload(tuple(files), digest.hexdigest())


def collect(items: Sequence[Item | UploadedFile], allowance: Allowance) -> list[UploadedFile]:
    """Loads what may be work. The likeliest goes first, so that data cannot crowd it out."""
    wanted: list[tuple[FileKind, Item]] = []
    flawed, ignored, data = [], [], []
    for item in _own_files(items):
        if isinstance(item, UploadedFile):
            flawed.append(item)
        elif isinstance(kind := names.kind_of(item.path), Flaw):
            flawed.append(UploadedFile(item.path, flaw=kind))
        elif item.path.count("/") > limits.FOLDER_DEPTH:
            flawed.append(UploadedFile(item.path, flaw=Flaw.FOLDER_TOO_DEEP))
        elif item.path.lower().endswith(attachments.ENDINGS) and kind is FileKind.OTHER:
            data.append(item)
        elif kind is FileKind.OTHER:
            ignored.append(UploadedFile(item.path))
        else:
            wanted.append((kind, item))
    if sum(kind is not FileKind.UNSURE for kind, _ in wanted) > allowance.files:
        raise Refused(Flaw.TOO_MANY_FILES)
    wanted.sort(key=lambda pair: _READING_ORDER[pair[0]])
    loaded = [_load(item, kind, allowance) for kind, item in wanted[: allowance.files]]
    allowance.files -= sum(kind is not FileKind.UNSURE for kind, _ in wanted)
    # A data file that is too large for what is left is no flaw: the code may never read it.
    room = Allowance(size=min(allowance.size, limits.ATTACHED_BYTES))
    loaded += [
        UploadedFile(i.path, _load(i, FileKind.UNSURE, room).data)
        for i in data[: limits.ATTACHED_FILES]
    ]
    return loaded + flawed[:_NAMES_KEPT] + ignored[:_NAMES_KEPT]


def _own_files(items: Sequence[Item | UploadedFile]) -> Iterable[Item | UploadedFile]:
    """Shallowest first, without what tools made. Folders on disk are pruned already; zips not."""
    markers = (names.ENVIRONMENT_MARKER.search(item.path) for item in items)
    environments = {found.string[: found.start()] for found in markers if found}
    own = [
        item
        for item in items
        if isinstance(item, UploadedFile) or item.path.rpartition("/")[2]
        if not names.has_clutter(item.path) and not _is_installed(item.path, environments)
    ]
    return sorted(own, key=lambda item: (item.path.count("/"), item.path))


def _is_installed(path: str, environments: set[str]) -> bool:
    folders = islice(_INSTALLED_FOLDER.finditer(path), limits.FOLDER_DEPTH) if environments else ()
    return any(path[: folder.start()] in environments for folder in folders)


def _walk(item: Item, allowance: Allowance) -> Iterator[Item | UploadedFile]:
    """The files at or under `item`. Links are listed, never followed."""
    allowance.entries -= 1
    if allowance.entries < 0:
        raise Refused(Flaw.TOO_MANY_FILES)
    if item.path or isinstance(item.location, archives.Member):
        yield item
    else:
        yield from _walk_folder(item.location, "", allowance)


def _walk_folder(folder: str, prefix: str, allowance: Allowance) -> Iterator[Item | UploadedFile]:
    if prefix.count("/") > limits.FOLDER_DEPTH:
        yield UploadedFile(prefix, flaw=Flaw.FOLDER_TOO_DEEP)
        return
    try:
        children = _children(folder, allowance)
    except OSError:
        yield UploadedFile(prefix, flaw=Flaw.UNOPENED)
        return
    if any(map(_marks_an_environment, children)):
        children = [child for child in children if child.name.lower() not in names.INSTALLED]
    for child in children:
        path = prefix + names.from_disk(child.name)
        if child.is_dir(follow_symlinks=False):
            yield from _walk_folder(child.path, f"{path}/", allowance)
        else:
            yield Item(path, child.path)


def _marks_an_environment(child: os.DirEntry[str]) -> bool:
    """An old virtualenv has no pyvenv.cfg, and is known by its script for activating it."""
    if child.name in ("Scripts", "bin"):
        return any(os.path.lexists(f"{child.path}/{name}") for name in ("activate", "activate.bat"))
    return bool(names.ENVIRONMENT_MARKER.match(child.name))


def _children(folder: str, allowance: Allowance) -> list[os.DirEntry[str]]:
    children = []
    with os.scandir(folder) as listing:
        for child in listing:
            allowance.entries -= 1
            if allowance.entries < 0:
                raise Refused(Flaw.TOO_MANY_FILES)
            if not names.has_clutter(child.name):
                children.append(child)
    return sorted(children, key=lambda child: child.name)


def _load(item: Item, kind: FileKind, allowance: Allowance) -> UploadedFile:
    try:
        if isinstance(item.location, str):
            return UploadedFile(item.path, _read_from_disk(item.location, allowance))
        _spend(item.location.size, allowance)
        return UploadedFile(item.path, archives.unpack(item.location))
    except OSError:
        return UploadedFile(item.path, flaw=Flaw.UNOPENED)
    except Refused as refusal:
        is_data = kind is FileKind.UNSURE and refusal.flaw is Flaw.TOO_LARGE
        return UploadedFile(item.path, flaw=None if is_data else refusal.flaw)


def _read_from_disk(path: str, allowance: Allowance) -> bytes:
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):
        raise Refused(Flaw.LINK if stat.S_ISLNK(status.st_mode) else Flaw.SPECIAL)
    _spend(status.st_size, allowance)
    with open(path, "rb", opener=_open_no_link) as file:
        return file.read(status.st_size)


def _open_no_link(path: str, flags: int) -> int:
    # The file may have become a link or a pipe since it was looked at. Windows has neither flag.
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


def _spend(size: int, allowance: Allowance) -> None:
    if size > allowance.size:
        raise Refused(Flaw.TOO_LARGE)
    allowance.size -= size
