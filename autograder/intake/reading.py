"""Turns an upload into code as text, and says what could not be read."""

import codecs
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.intake import archives, limits, names, notebooks, written
from autograder.intake.attachments import attached
from autograder.intake.flaws import Flaw, Refused
from autograder.intake.names import FileKind
from autograder.intake.submissions import Item
from autograder.intake.uploads import Allowance, Upload, UploadedFile, collect
from autograder.language import phrase
from autograder.sources import Cell, Source

_MOST_PROBLEMS = 20
_HEAD_BYTES = 65_536
_SIGNATURES = {
    Flaw.PDF: (b"%PDF-",),
    Flaw.DOCUMENT: (b"{\\rtf", b"\xd0\xcf\x11\xe0"),
    Flaw.IMAGE: (b"\x89PNG", b"\xff\xd8\xff"),
    Flaw.OTHER_ARCHIVE: (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"),
    Flaw.UTF16: (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
# Beside code that can be read, these are a report or a plot, and no cause for a remark.
_NO_WORK = {Flaw.PDF, Flaw.DOCUMENT, Flaw.IMAGE, Flaw.WEB_PAGE, Flaw.EMPTY, Flaw.NO_CODE_CELLS}
_WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)
_JSON_OBJECT = re.compile(rb'\s*\{\s*(?:"|$)')
_NOTEBOOK_KEY = re.compile(rb'"(?:cell_type|nbformat)"\s*:|"(?:cells|worksheets)"\s*:\s*\[')
_DEFINITION = re.compile(rb"(?:^|[\r\n])def +\w+ *\(")


class Work(Struct, frozen=True):
    """Where there are no sources, there is at least one problem."""

    sources: tuple[Source, ...]
    # Each file that could not be read, with the name of its flaw.
    flaws: tuple[tuple[str, str], ...] = ()
    # The first few files that are not code.
    ignored: tuple[str, ...] = ()

    @property
    def problems(self) -> tuple[str, ...]:
        """What to tell the student."""
        if not self.sources and not self.flaws:
            return (_nothing_to_grade(self.ignored),)
        flaws = ((path, Flaw[name]) for path, name in self.flaws)
        return tuple(f.sentence(path) for path, f in flaws if not (self.sources and f in _NO_WORK))


def read(upload: Upload) -> Work:
    """Sources come shallowest first, then by name."""
    reader = _Reader()
    reader.read_all(upload.files, prefix="", depth=0)
    sources = sorted(reader.sources, key=lambda source: (source.path.count("/"), source.path))
    sizes = {path: len(data) for path, data in reader.data.items()}
    worst = sorted(reader.flaws, key=lambda found: bool(sources) and found[1] in _NO_WORK)
    flaws = tuple((path, flaw.name) for path, flaw in worst[:_MOST_PROBLEMS])
    return Work(
        attached(sources, sizes, reader.data.__getitem__),
        flaws,
        tuple(reader.ignored[:_MOST_PROBLEMS]),
    )


def notebook_source(path: str, data: bytes) -> Source:
    """The code cells of one notebook."""
    try:
        cells = notebooks.code_cells(data.removeprefix(codecs.BOM_UTF8), count(1))
        return _Reader().source(path, cells)
    except Refused as refusal:
        raise UserError(refusal.flaw.sentence(path)) from refusal


@dataclass
class _Reader:
    sources: list[Source] = field(default_factory=list)
    flaws: list[tuple[str, Flaw]] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    data: dict[str, bytes] = field(default_factory=dict)
    # Shared by all of the submission's zips, so that nesting multiplies nothing.
    unpacking: Allowance = field(default_factory=Allowance)
    listing: archives.ListingAllowance = field(default_factory=archives.ListingAllowance)
    cells_seen: Iterator[int] = field(default_factory=lambda: count(1))
    code_left: int = limits.CODE_BYTES

    def read_all(self, files: Iterable[UploadedFile], prefix: str, depth: int) -> None:
        for file in files:
            path = prefix + file.path
            try:
                if file.flaw:
                    raise Refused(file.flaw)
                self._read(path, file.data.removeprefix(codecs.BOM_UTF8), depth)
            except Refused as refusal:
                self.flaws.append((path, refusal.flaw))

    def source(self, path: str, cells: Iterable[Cell], texts: Iterable[str] = ()) -> Source:
        kept = tuple(replace(c, text=_tidied(c.text)) for c in cells)
        answers = written.answers(map(_tidied, texts))
        size = sum(len(cell.text) for cell in kept) + sum(len(text) for _name, text in answers)
        if size > self.code_left:
            raise Refused(Flaw.TOO_MUCH_CODE)
        self.code_left -= size
        return Source(path, kept, answers)

    def _read(self, path: str, data: bytes, depth: int) -> None:
        match _content(path, data):
            case Flaw() as flaw:
                raise Refused(flaw)
            case FileKind.ZIP:
                self._read_zip(path, data, depth + 1)
            case FileKind.NOTEBOOK:
                cells = notebooks.code_cells(data, self.cells_seen)
                if not any(cell.text.strip() for cell in cells):
                    raise Refused(Flaw.NO_CODE_CELLS)
                every = notebooks.all_cells(data) if written.BEGIN.encode() in data else []
                self.sources.append(self.source(path, cells, [cell[1] for cell in every]))
            case FileKind.SCRIPT:
                text = _script_text(data)
                self.sources.append(self.source(path, [Cell(None, text)], [text]))
            case _:
                self.ignored.append(path)
                if data:
                    self.data[path] = data

    def _read_zip(self, path: str, data: bytes, depth: int) -> None:
        if depth > limits.ZIP_DEPTH:
            raise Refused(Flaw.ZIP_TOO_DEEP)
        members = archives.list_members(data, self.listing)
        if any(name == "[Content_Types].xml" for name, _member in members):
            raise Refused(Flaw.DOCUMENT)
        files = collect([Item(*member) for member in members], self.unpacking)
        self.read_all(files, f"{path}/", depth)


def _tidied(text: str) -> str:
    """With Unix line ends, and nothing that UTF-8 cannot hold."""
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _script_text(data: bytes) -> str:
    """In the encoding that its coding line names, and else in UTF-8."""
    head = io.BytesIO(data[:_HEAD_BYTES].decode("ascii", "ignore").encode())
    try:
        return data.decode(tokenize.detect_encoding(head.readline)[0], "replace")
    except (SyntaxError, LookupError, UnicodeError):
        return data.decode("utf-8", "replace")


def _content(path: str, data: bytes) -> FileKind | Flaw:
    """What a file is, whatever it is called."""
    named, head = names.kind_of(path), data[:_HEAD_BYTES]
    if head.startswith(b"PK\x03\x04") and named is not FileKind.UNSURE:
        return FileKind.ZIP
    is_json = _JSON_OBJECT.match(head)
    if is_json and (named is FileKind.NOTEBOOK or _NOTEBOOK_KEY.search(head)):
        return FileKind.NOTEBOOK
    if named is FileKind.OTHER or (named is FileKind.UNSURE and not _is_script(path, head)):
        return FileKind.OTHER
    for flaw, signatures in _SIGNATURES.items():
        if head.startswith(signatures):
            return flaw
    if not data or data.isspace():
        return Flaw.EMPTY
    if named is FileKind.ZIP and not _DEFINITION.search(head):
        return FileKind.ZIP
    if _WEB_PAGE.match(head):
        return Flaw.WEB_PAGE
    if b"\0" in data:
        return Flaw.BINARY
    if named is FileKind.NOTEBOOK and not _DEFINITION.search(head):
        return Flaw.BROKEN_NOTEBOOK
    return Flaw.TOO_MUCH_CODE if len(data) > limits.CODE_BYTES else FileKind.SCRIPT


def _is_script(path: str, head: bytes) -> bool:
    if path.endswith("__init__.py"):
        return bool(head.strip())
    # Without its zero bytes UTF-16 can be recognised, and then reported.
    return bool(_DEFINITION.search(head.replace(b"\0", b"").removeprefix(codecs.BOM_UTF16_LE)))


def _nothing_to_grade(ignored: tuple[str, ...]) -> str:
    if not ignored:
        return phrase("The submission holds no Python script or notebook.")
    return phrase(
        "The submission holds no Python script or notebook, only: {files}.",
        files=", ".join(ignored[:5]) + (", ..." if ignored[5:] else ""),
    )
