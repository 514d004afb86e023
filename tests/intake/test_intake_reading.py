import codecs
import json
import os
import stat
import zipfile

import pytest
from intake_samples import CODE, code_cell, lay_out, notebook, paths, work_at, zipped

from autograder.errors import UserError
from autograder.intake.flaws import Flaw
from autograder.intake.reading import notebook_source, read
from autograder.intake.roster import discover, submission_at
from autograder.intake.uploads import fetch
from autograder.language import _, speaking
from autograder.sources import Cell, Source


@pytest.fixture(params=["folder", "zip"])
def work_of(request, tmp_path):
    def work_of(files):
        if request.param == "folder":
            return work_at(lay_out(tmp_path / "ada", files))
        inside = {f"ada/{name}": data for name, data in files.items()}
        lay_out(tmp_path, {"class.zip": zipped({**inside, "bo.py": CODE})})
        return read(fetch(discover(tmp_path / "class.zip").submissions[0]))

    return work_of


@pytest.mark.parametrize("name", ["w.py", "W.PY", "w.py.txt", "w.txt", "w", "w.ipynb", "w.py (1)"])
def test_a_script_under_any_name(work_of, name):
    assert work_of({name: CODE}).sources == (Source(name, (Cell(None, CODE.decode()),)),)


@pytest.mark.parametrize("name", ["w.ipynb", "w.py", "w.txt", "w.json", "w.ipynb.json"])
def test_a_notebook_under_any_name(work_of, name):
    work = work_of({name: codecs.BOM_UTF8 + notebook()})
    assert work.sources == (Source(name, (Cell(1, CODE.decode()),)),)


def test_line_ends_marks_and_foreign_comments(work_of):
    work = work_of({"w.py": codecs.BOM_UTF8 + b"a = 1\r\nb = 2\r# " + "代价".encode("gbk")})
    assert work.sources[0].cells[0].text.startswith("a = 1\nb = 2\n# ")


def test_cells_are_numbered_among_all_cells():
    cells = [{"cell_type": "markdown", "source": "# Title"}, code_cell("a = 1\r\nb = 2")]
    assert notebook_source("n", notebook(*cells)).cells == (Cell(2, "a = 1\nb = 2"),)


def test_nbformat_3():
    old = {"worksheets": [{"cells": [{"cell_type": "code", "input": ["a = 1"]}]}], "nbformat": 3}
    assert notebook_source("n", json.dumps(old).encode()).cells == (Cell(1, "a = 1"),)


def test_a_notebook_saved_in_gbk():
    data = notebook(code_cell("a = 1 # X", outputs=["X"])).replace(b"X", "代价".encode("gbk"))
    assert notebook_source("n", data).cells[0].text.startswith("a = 1 # ")


@pytest.mark.parametrize("output", [float("nan"), float("-inf")])
def test_outputs_that_only_python_takes_for_json(output):
    text = "NaN, Infinity = '\\ud83d', [1, NaN]  # 😀\nx = [\n NaN,\n]"
    cell = code_cell(text, outputs=[{"data": output}, output])
    assert notebook_source("n", notebook(cell)).cells == (Cell(1, text),)


def test_notebook_source_names_the_cause():
    with pytest.raises(UserError, match=r"n\.ipynb is a notebook that is cut off"):
        notebook_source("n.ipynb", notebook()[:-9])


@pytest.mark.parametrize(
    ("name", "data", "flaw"),
    [
        ("w.pdf", b"%PDF-1.7", Flaw.PDF),
        ("w.py", b"%PDF-1.7", Flaw.PDF),
        ("w.docx", b"", Flaw.DOCUMENT),
        ("w.py", zipped({"[Content_Types].xml": b""}), Flaw.DOCUMENT),
        ("w.py", b"{\\rtf1 def", Flaw.DOCUMENT),
        ("w.JPG", b"", Flaw.IMAGE),
        ("w.m", b"J = 0;", Flaw.OCTAVE),
        ("w.7z", b"", Flaw.OTHER_ARCHIVE),
        ("w.zip", b"Rar!\x1a", Flaw.OTHER_ARCHIVE),
        ("w.ipynb", b"\n<!DOCTYPE html>", Flaw.WEB_PAGE),
        ("w.ipynb", notebook()[:-9], Flaw.BROKEN_NOTEBOOK),
        ("w.py", notebook()[:-9], Flaw.BROKEN_NOTEBOOK),
        (
            "w.ipynb",
            notebook(code_cell("f <- 1"), metadata={"kernelspec": {"language": "R"}}),
            Flaw.OTHER_LANGUAGE,
        ),
        ("w.ipynb", notebook(code_cell("")), Flaw.NO_CODE_CELLS),
        ("w.ipynb", b"", Flaw.EMPTY),
        ("w.py", b" \n", Flaw.EMPTY),
        ("w.py", b"\x7fELF\0\0", Flaw.BINARY),
        ("w.py", CODE.decode().encode("utf-16"), Flaw.UTF16),
        ("w.zip", zipped({"w.py": CODE})[:-9], Flaw.BROKEN_ZIP),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_what_cannot_be_read_is_named_with_its_cause(work_of, name, data, flaw):
    work = work_of({name: data})
    assert (work.sources, work.problems) == ((), (flaw.sentence(name),))


def test_a_bad_member_costs_only_itself(tmp_path):
    data = bytearray(zipped({"a.py": CODE, "b.py": b"b = 1", "c.py": CODE}, zipfile.ZIP_STORED))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    data[data.index(b"b = 1")] = ord("c")
    work = work_at(lay_out(tmp_path, {"w.zip": data}))
    assert paths(work) == ["w.zip/c.py"]
    assert work.problems == (
        Flaw.ENCRYPTED.sentence("w.zip/a.py"),
        Flaw.BROKEN_ZIP.sentence("w.zip/b.py"),
    )


def test_clutter_and_data_are_ignored(work_of):
    ignored = """.ipynb_checkpoints/w.py __MACOSX/w.py ._w.py .git/hook.py env/pyvenv.cfg
        env/bin/activate_this.py x/site-packages/numpy.py requirements.txt check.pyz notes.md
        a.msgpack a.toml hw/pyvenv.cfg hw/Lib/os.py"""
    data = {"data.txt": b"1,2\n", "a.json": b'{"a": 1}', "timestamp.txt": b"", "__init__.py": b""}
    work = work_of(
        {"hw/w.py": CODE, "lib/h.py": CODE, **dict.fromkeys(ignored.split(), CODE), **data}
    )
    assert (paths(work), work.problems) == (["hw/w.py", "lib/h.py"], ())


def test_with_no_work_there_is_still_a_problem(work_of):
    assert work_of({"data.csv": b"1"}).problems == (
        "The submission holds no Python script or notebook, only: data.csv.",
    )


@pytest.mark.parametrize(
    ("name", "encoding", "shown"),
    [("作业", "utf-8", "作业"), ("李明", "gbk", "%c0%ee%c3%f7"), ("Müll", "cp437", "M%81ll")],
)
def test_names_in_zips_of_unstated_encoding(tmp_path, name, encoding, shown):
    raw = name.encode(encoding)
    data = zipped({"#" * len(raw) + ".py": CODE}).replace(b"#" * len(raw), raw)
    assert paths(work_at(lay_out(tmp_path, {"w.zip": data}))) == [f"w.zip/{shown}.py"]


def test_links_and_pipes_lead_nowhere(tmp_path):
    lay_out(tmp_path, {"secret/key.py": CODE, "class/ada/own.py": b"own = 1"})
    ada = tmp_path / "class/ada"
    (ada / "file.py").symlink_to(tmp_path / "secret/key.py")
    (ada / "folder").symlink_to(tmp_path / "secret")
    os.mkfifo(ada / "pipe.py")
    (tmp_path / "class/bo").symlink_to(tmp_path / "secret")
    first, second = (read(fetch(each)) for each in discover(tmp_path / "class").submissions)
    assert paths(first) == ["own.py"]
    assert set(first.problems) == {
        Flaw.LINK.sentence("file.py"),
        Flaw.LINK.sentence("folder"),
        Flaw.SPECIAL.sentence("pipe.py"),
    }
    assert (second.sources, second.problems) == ((), (Flaw.LINK.sentence("bo"),))


def test_archive_paths_stay_inside(tmp_path):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = stat.S_IFLNK << 16
    data = zipped({"../../a.py": CODE, "/b.py": CODE, "..\\c.py": CODE, link: b"../key.py"})
    work = work_at(lay_out(tmp_path, {"w.zip": data}))
    assert paths(work) == ["w.zip/a.py", "w.zip/b.py", "w.zip/c.py"]
    assert work.problems == (Flaw.LINK.sentence("w.zip/link.py"),)


def test_a_file_that_vanished_is_a_problem(tmp_path):
    submission = submission_at(lay_out(tmp_path, {"w.py": CODE}) / "w.py")
    (tmp_path / "w.py").unlink()
    assert read(fetch(submission)).problems == (Flaw.UNOPENED.sentence("w.py"),)


def test_problems_can_be_translated_later(tmp_path):
    upload = fetch(submission_at(lay_out(tmp_path, {"{w}.pdf": b""})))
    with speaking({Flaw.PDF.value: "{file} 是 PDF。"}):
        assert list(map(_, read(upload).problems)) == ["{w}.pdf 是 PDF。"]
