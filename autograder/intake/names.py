"""What a file's name says about it, and names made safe to show and to store."""

import hashlib
import os
import re
import unicodedata
from enum import Enum, auto

from autograder.intake.flaws import Flaw
from autograder.text import visible_name


class FileKind(Enum):
    SCRIPT = auto()
    NOTEBOOK = auto()
    ZIP = auto()
    # Data, notes or renamed work: only the content tells.
    UNSURE = auto()
    OTHER = auto()


_EXTENSIONS: dict[FileKind | Flaw, str] = {
    FileKind.SCRIPT: "py py3 pyw",
    FileKind.NOTEBOOK: "ipynb",
    FileKind.ZIP: "zip",
    FileKind.UNSURE: "txt text json",
    Flaw.PDF: "pdf",
    Flaw.DOCUMENT: "doc docx odt pages rtf wps ppt pptx",
    Flaw.IMAGE: "png jpg jpeg gif bmp heic tif tiff webp",
    Flaw.WEB_PAGE: "html htm mhtml webarchive",
    Flaw.OCTAVE: "m mlx",
    Flaw.OTHER_LANGUAGE: "r rmd jl java c cpp",
    Flaw.OTHER_ARCHIVE: "rar 7z tar gz tgz bz2 xz",
    Flaw.LINK: "lnk url webloc",
    Flaw.BINARY: "pyc",
}
_KINDS = {extension: kind for kind, listed in _EXTENSIONS.items() for extension in listed.split()}

# Editors and browsers add a second extension: work.py.txt, work.ipynb.json.
_EXTENSION = re.compile(r"(?:\.(py|ipynb)(?:\.(?:txt|json)| ?\(\d+\))|\.([^.]*))$", re.IGNORECASE)
_INNER_EXTENSION = re.compile(r"\.(?:py|ipynb|tar)$", re.IGNORECASE)
_CLUTTER = re.compile(
    r"/(?:\.|~\$|(?:__macosx|__pycache__|site-packages|node_modules|thumbs\.db|desktop\.ini)/)"
)
_PAPERWORK = re.compile(r"(?:requirements|timestamp)\.txt|(?:readme|license)(?:\.txt)?", re.I)
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
_LONGEST_ID = 200  # Bytes: file systems allow 255, and temporary files add to the name.

# A folder that holds a marker is an installed Python. The work may lie beside the installation.
ENVIRONMENT_MARKER = re.compile(
    r"(?<![^/])(?:pyvenv\.cfg|conda-meta|(?:Scripts|bin)/activate(?:\.bat)?)(?![^/])"
)
INSTALLED = frozenset(
    {
        "bin",
        "conda-meta",
        "dlls",
        "etc",
        "include",
        "lib",
        "lib64",
        "library",
        "scripts",
        "share",
        "tcl",
    }
)


def kind_of(path: str) -> FileKind | Flaw:
    name = path.rpartition("/")[2]
    if name == "__init__.py":
        return FileKind.UNSURE  # Usually empty, and rightly so.
    if _PAPERWORK.fullmatch(name):
        return FileKind.OTHER
    found = _EXTENSION.search(name)
    return (
        _KINDS.get((found[1] or found[2] or "").lower(), FileKind.OTHER)
        if found
        else FileKind.UNSURE
    )


def stem(name: str) -> str:
    return _INNER_EXTENSION.sub("", _EXTENSION.sub("", name))


def has_clutter(path: str) -> bool:
    """Whether a tool made the file or a folder above it: .git, .ipynb_checkpoints, ._work.py."""
    return bool(_CLUTTER.search(f"/{path.lower()}/"))


def printable(name: str) -> str:
    """`name` without control characters or undecodable bytes, and with its accents composed."""
    return visible_name(unicodedata.normalize("NFC", name))


def decoded(name: bytes) -> str:
    """A name in UTF-8. Any other byte is written as in a URL, so that names stay distinct."""
    return name.decode("utf-8", "backslashreplace").replace("\\x", "%")


def from_disk(name: str) -> str:
    """A name as the file system gave it, made printable."""
    return printable(name if name.isascii() else decoded(os.fsencode(name)))


def student_id(name: str) -> str:
    """`name`, changed only as far as it must be to name a file on any system."""
    safe = re.sub(r'[<>:"/\\|?*]', "_", printable(name)).strip(". ") or "_"
    safe = f"_{safe}" if _WINDOWS_DEVICE.match(safe) else safe
    encoded = safe.encode()
    if len(encoded) <= _LONGEST_ID:
        return safe
    mark = hashlib.sha256(encoded).hexdigest()[:8]
    return f"{encoded[: _LONGEST_ID - 9].decode(errors='ignore')}_{mark}"
