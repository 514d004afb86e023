"""Lists a zip once, then reads any member without the listing. Nothing is written to disk."""

import io
import re
import stat
import struct
import zipfile
import zlib
from dataclasses import dataclass
from typing import BinaryIO

from msgspec import Struct

from autograder.intake import limits, names
from autograder.intake.flaws import Flaw, Refused

_LONGEST_PATH = 1000
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_LOCAL_HEADER = struct.Struct("<26xHH")  # Ends with the lengths of the name and the extra field.
_DAMAGE = (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError)
_LISTED = b"PK\x01\x02"
# Real extra fields take a few dozen bytes, and zipfile needs quadratic time for long ones.
_LONG_EXTRA_FIELD = re.compile(_LISTED + rb".{27}[\x08-\xff]", re.DOTALL)


class Member(Struct, frozen=True):
    """Where a file is in a zip. `archive` is the zip's path, or the zip itself."""

    archive: str | bytes
    offset: int
    packed_size: int
    size: int
    crc: int
    method: int
    flaw: Flaw | None


@dataclass
class ListingAllowance:
    """How much more may be listed, over all of one submission's zips."""

    entries: int = limits.ENTRIES
    size: int = limits.ZIP_LISTING_BYTES


class _StudentZip(io.BytesIO):
    """Refuses an outsize listing as zipfile reads it, before time goes into parsing it."""

    def __init__(self, data: bytes, allowance: ListingAllowance) -> None:
        super().__init__(data)
        self.allowance = allowance

    def read(self, size: int | None = -1, /) -> bytes:
        chunk = super().read(size)
        if chunk.startswith(_LISTED):
            entries = chunk.count(_LISTED)
            if entries > self.allowance.entries or len(chunk) > self.allowance.size:
                raise Refused(Flaw.TOO_MANY_FILES)
            if _LONG_EXTRA_FIELD.search(chunk):
                raise Refused(Flaw.BROKEN_ZIP)
            self.allowance.entries -= entries
            self.allowance.size -= len(chunk)
        return chunk


def list_members(
    archive: str | bytes, allowance: ListingAllowance | None = None
) -> list[tuple[str, Member]]:
    """Paths are relative and hold no `..`, and a folder's ends with a slash.

    A zip on disk is the instructor's, and may hold any number of entries.
    """
    allowance = allowance or ListingAllowance()
    file = archive if isinstance(archive, str) else _StudentZip(archive, allowance)
    try:
        with zipfile.ZipFile(file) as opened:
            return [(_path(info), _member(archive, info)) for info in opened.infolist()]
    except _DAMAGE as error:
        raise Refused(Flaw.BROKEN_ZIP) from error


def unpack(member: Member) -> bytes:
    """At most `member.size` bytes are made, whatever the packed data would expand to."""
    if member.flaw:
        raise Refused(member.flaw)
    info = zipfile.ZipInfo()
    info.compress_type, info.file_size, info.CRC = member.method, member.size, member.crc
    # Deflate adds little even to random bytes, so a larger claim is false.
    info.compress_size = min(member.packed_size, member.size + member.size // 4 + 1024)
    try:
        # `ZipFile.open` would need the listing again, in each process and for each member.
        with _open(member.archive) as file:
            file.seek(member.offset)
            file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
            data = zipfile.ZipExtFile(file, "r", info).read(member.size + 1)
    except (*_DAMAGE, struct.error, zlib.error, EOFError) as error:
        raise Refused(Flaw.BROKEN_ZIP) from error
    if len(data) != member.size:
        raise Refused(Flaw.BROKEN_ZIP)
    return data


def _open(archive: str | bytes) -> BinaryIO:
    # A handle for each read: forked workers would share the position of one kept open.
    return open(archive, "rb") if isinstance(archive, str) else io.BytesIO(archive)


def _path(info: zipfile.ZipInfo) -> str:
    path = info.orig_filename
    if len(path) > _LONGEST_PATH:
        path = f"{path[: _LONGEST_PATH // 2]}...{path[-_LONGEST_PATH // 2 :]}"
    if not (info.flag_bits & _UTF8_NAME or path.isascii()):
        path = names.decoded(path.encode("cp437"))
    parts = names.printable(path).replace("\\", "/").split("/")
    kept = "/".join([part for part in parts if part not in ("", ".", "..")])
    return kept if parts[-1] else f"{kept}/"


def _member(archive: str | bytes, info: zipfile.ZipInfo) -> Member:
    flaw = None
    if stat.S_ISLNK(info.external_attr >> 16):
        flaw = Flaw.LINK
    elif info.flag_bits & _ENCRYPTED:
        flaw = Flaw.ENCRYPTED
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        flaw = Flaw.COMPRESSION
    sizes = info.compress_size, info.file_size
    return Member(archive, info.header_offset, *sizes, info.CRC, info.compress_type, flaw)
