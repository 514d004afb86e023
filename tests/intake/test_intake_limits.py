import os
import struct
import time
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from intake_samples import CODE, code_cell, lay_out, notebook, paths, work_at, zipped
from msgspec import json

from autograder.intake import limits
from autograder.intake.flaws import Flaw
from autograder.intake.reading import read
from autograder.intake.uploads import Upload, UploadedFile


def claiming(size, data):
    """A zip of one file whose listing gives a false size."""
    archive = bytearray(zipped({"w.py": data}))
    struct.pack_into("<I", archive, archive.index(b"PK\x01\x02") + 24, size)
    return bytes(archive)


def nested(depth):
    return zipped({"w.zip": nested(depth - 1)} if depth > 1 else {"w.py": CODE})


def with_long_extra_field():
    info = zipfile.ZipInfo("w.py")
    info.extra = b"\x99\x99\0\0" * 16_000
    return zipped({info: CODE})


def with_long_listing():
    archive = zipped({"a": b""})
    start, end = archive.index(b"PK\x01\x02"), archive.index(b"PK\x05\x06")
    listing = archive[start:end] * (limits.ENTRIES + 1)
    ending = bytearray(archive[end:])
    struct.pack_into("<I", ending, 12, len(listing))
    return archive[:start] + listing + ending


EXCESSES = {
    "bomb": ("w.zip", lambda: claiming(2**31, CODE), Flaw.TOO_LARGE),
    "lying bomb": ("w.zip", lambda: claiming(99_999, bytes(30 * limits.MB)), Flaw.BROKEN_ZIP),
    "bzip2": ("w.zip", lambda: zipped({"w.py": CODE}, zipfile.ZIP_BZIP2), Flaw.COMPRESSION),
    "nested": ("w.zip", lambda: nested(limits.ZIP_DEPTH + 1), Flaw.ZIP_TOO_DEEP),
    "folders": ("w.zip", lambda: zipped({"a/" * 40 + "w.py": CODE}), Flaw.FOLDER_TOO_DEEP),
    "files": ("w.zip", lambda: zipped({f"{n}.py": "" for n in range(1001)}), Flaw.TOO_MANY_FILES),
    "listing": ("w.zip", with_long_listing, Flaw.TOO_MANY_FILES),
    "extra field": ("w.zip", with_long_extra_field, Flaw.BROKEN_ZIP),
    "script": ("w.py", lambda: b"#" * (limits.CODE_BYTES + 1), Flaw.TOO_MUCH_CODE),
    "cell": ("w.ipynb", lambda: notebook(code_cell("#" * 2_000_001)), Flaw.TOO_MUCH_CODE),
    "cells": (
        "w.ipynb",
        lambda: b'{"cells":[' + b'{"cell_type":""},' * 500_000,
        Flaw.TOO_MANY_CELLS,
    ),
    "deep JSON": ("w.ipynb", lambda: b'{"a":' + b"[" * 1_000_000, Flaw.BROKEN_NOTEBOOK),
}


@pytest.mark.parametrize("excess", EXCESSES)
def test_excess_is_refused_quickly_in_little_memory(tmp_path, excess):
    name, make, flaw = EXCESSES[excess]
    lay_out(tmp_path, {name: make()})
    tracemalloc.start()
    started = time.process_time()
    work = work_at(tmp_path)
    seconds, peak = time.process_time() - started, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not work.sources
    assert [problem.endswith(flaw.sentence("@")[1:]) for problem in work.problems] == [True]
    assert seconds < 1 and peak < 20 * limits.MB


def test_a_huge_file_is_not_read_and_huge_data_is_no_problem(tmp_path):
    lay_out(tmp_path, {"w.py": CODE, "huge.ipynb": b"", "data.txt": b""})
    for name in "huge.ipynb", "data.txt":
        os.truncate(tmp_path / name, limits.UPLOAD_BYTES + 1)
    work = work_at(tmp_path)
    assert (paths(work), work.problems) == (["w.py"], (Flaw.TOO_LARGE.sentence("huge.ipynb"),))


def test_the_code_limit_covers_all_files(tmp_path):
    work = work_at(lay_out(tmp_path, dict.fromkeys(["a.py", "b.py"], b"#" * 1_500_000)))
    assert (paths(work), work.problems) == (["a.py"], (Flaw.TOO_MUCH_CODE.sentence("b.py"),))


def test_what_students_really_bring_is_within_the_limits(tmp_path):
    plots = json.encode({"cells": [code_cell("a = 1", outputs=["A" * 50 * limits.MB])]})
    work = work_at(lay_out(tmp_path, {"plots.ipynb": plots, "w.zip": nested(limits.ZIP_DEPTH)}))
    assert paths(work) == ["plots.ipynb", "w.zip/w.zip/w.zip/w.py"]


@st.composite
def damaged(draw):
    whole = [CODE, notebook(), nested(2), zipped({"作业/w.ipynb": notebook()}, zipfile.ZIP_STORED)]
    data = bytearray(draw(st.sampled_from(whole)))
    for _ in range(draw(st.integers(0, 4))):
        start, patch = draw(st.integers(0, len(data))), draw(st.binary(max_size=4))
        data[start : start + draw(st.sampled_from([len(patch), len(patch), 0, 999]))] = patch
    return bytes(data)


KEYS = "cells worksheets cell_type source input metadata kernelspec language code".split()  # noqa: SIM905
notebook_like = st.recursive(
    st.none() | st.integers(0, 9) | st.sampled_from(KEYS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
).map(json.encode)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["w.py", "w.ipynb", "w.zip", "w.txt"]), damaged() | notebook_like | st.binary()
)
def test_any_bytes_give_code_or_a_problem(name, data):
    work = read(Upload((UploadedFile(name, data),), digest=""))
    assert work.sources or work.problems
    assert all(problem.isprintable() for problem in work.problems)
    assert not any("\r" in cell.text for source in work.sources for cell in source.cells)
    assert json.decode(json.encode(work), type=type(work)) == work
