import multiprocessing
import pickle
import time
import zipfile

import pytest
from intake_samples import CODE, lay_out, notebook, paths, zipped

from autograder.errors import UserError
from autograder.intake.reading import read
from autograder.intake.roster import discover, submission_at
from autograder.intake.uploads import fetch
from autograder.results.identity import Identity


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def roster_of(request, tmp_path):
    def roster_of(files):
        if request.param == "folder":
            return discover(lay_out(tmp_path / "class", files))
        prefix = "class/" if request.param == "zipped folder" else ""
        archive = zipped({prefix + name: data for name, data in files.items()})
        (tmp_path / "class.zip").write_bytes(archive)
        return discover(tmp_path / "class.zip")

    return roster_of


def contents(roster):
    return {each.student: paths(read(fetch(each))) for each in roster.submissions}


def test_a_file_or_a_folder_is_a_student(roster_of):
    roster = roster_of(
        {
            "王 伟.ipynb": notebook(),
            "ada.l/src/work.py": CODE,
            "bo.py.txt": CODE,
            "cy.zip": zipped({"work.py": CODE}),
            "di.pdf": b"%PDF-1.7",
            "ed.zip": b"PK\x03\x04 cut off",
            "marks.csv": b"",
            ".fay.py": CODE,
            ".DS_Store": b"",
            "__MACOSX/._bo.py": b"",
        }
    )
    assert list(contents(roster).items()) == [
        ("ada.l", ["src/work.py"]),
        ("bo", ["bo.py.txt"]),
        ("cy", ["cy.zip/work.py"]),
        ("di", []),
        ("ed", []),
        ("王 伟", ["王 伟.ipynb"]),
    ]
    assert [reason.partition(":")[0] for reason in roster.skipped] == [".fay.py", "marks.csv"]


def test_canvas_download(roster_of):
    roster = roster_of(
        {
            "núñezjosé_101_9001_work.py": CODE,
            "núñezjosé_101_9002_helpers-2.py": CODE,
            "leesam_102_9003_lab_1_2_final.ipynb": notebook(),
            "leesam_103_9004_work.py": b"first = 1",
            "leesam_LATE_103_10005_work-1.py": b"second = 2",
            "王伟_104_text.html": b"<html>",
            "कुमार_105_9006_work.py": CODE,
            "by_email.py": CODE,
        }
    )
    assert contents(roster) == {
        "by_email": ["by_email.py"],
        "leesam_102": ["lab_1_2_final.ipynb"],
        "leesam_103": ["work.py"],
        "núñezjosé_101": ["helpers.py", "work.py"],
        "कुमार_105": ["work.py"],
        "王伟_104": [],
    }
    resubmitted = roster.submissions[2]
    assert resubmitted.identity == Identity("canvas", "103", "leesam", late=True)
    assert read(fetch(resubmitted)).sources[0].cells[0].text == "second = 2"
    assert roster.skipped == ["leesam_103_9004_work.py: replaced by a later upload"]


def test_anonymous_canvas_download(roster_of):
    roster = roster_of({"anon_aB3xY_7_work.py": CODE, "LATE_anon_12345_8_work.py": CODE})
    assert [(each.student, each.identity) for each in roster.submissions] == [
        ("anon_12345", Identity("canvas", "anon_12345", late=True)),
        ("anon_aB3xY", Identity("canvas", "anon_aB3xY")),
    ]


@pytest.mark.parametrize(
    "students", [["hw_1_2031_ada", "hw_1_2032_bo"], ["ada_2031_1_hw", "bo_2031_1_hw"]]
)
def test_names_that_only_resemble_canvas_stay_apart(roster_of, students):
    assert list(contents(roster_of({f"{name}.py": CODE for name in students}))) == students


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_download(roster_of, joint):
    roster = roster_of(
        {
            f"Sam Lee_7_assignsubmission_file{joint}work.py": CODE,
            f"Sam Lee_7_assignsubmission_file{joint}my_helpers.py": CODE,
            f"Sam Lee_7_assignsubmission_onlinetext{joint}onlinetext.html": b"<html>",
            f"Sam Lee_8_assignsubmission_file{joint}work.py": CODE,
            f"Jose\u0301 王_9_assignsubmission_file{joint}作业.ipynb": notebook(),
        }
    )
    assert contents(roster) == {
        "José_王_9": ["作业.ipynb"],
        "Sam_Lee_7": ["my_helpers.py", "work.py"],
        "Sam_Lee_8": ["work.py"],
    }
    assert roster.submissions[1].identity == Identity("moodle", "7", "Sam Lee")


@pytest.mark.parametrize("packed", [False, True])
def test_a_download_alone_in_a_folder_is_found(tmp_path, packed):
    files = {"ada_101_1_work.py": CODE, "bo_102_2_work.py": CODE}
    if packed:
        lay_out(tmp_path, {"submissions.zip": zipped(files)})
    else:
        lay_out(tmp_path / "submissions", files)
    assert list(contents(discover(tmp_path))) == ["ada_101", "bo_102"]


def test_a_class_of_one_keeps_its_folder(roster_of):
    assert contents(roster_of({"ada/work.py": CODE})) == {"ada": ["work.py"]}


@pytest.mark.parametrize(
    "pair",
    [
        ("ada.py", "ada.ipynb"),
        ("ada.py", "ada/work.py"),
        ("Ada.py", "ada.py"),
        ("jos\u00e9.py", "jose\u0301.py"),
        ("a:b.py", "a_b.py"),
    ],
)
def test_two_students_never_share_an_id(tmp_path, pair):
    lay_out(tmp_path, {"class.zip": zipped(dict.fromkeys(pair, CODE))})
    with pytest.raises(UserError, match="would both get the student id"):
        discover(tmp_path / "class.zip")


def test_ids_are_safe_file_names(tmp_path):
    unsafe = ["../../up.py", "C:\\a.py", "nul.py", "x\x1b[2J.py", "王" * 99 + ".py"]
    lay_out(tmp_path, {"class.zip": zipped(dict.fromkeys(unsafe, CODE))})
    *short, long = contents(discover(tmp_path / "class.zip"))
    assert short == ["C_", "_nul", "up", "x_[2J"]
    assert long.startswith("王") and len(long.encode()) <= 200


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing", "No such file"), ("empty", "no submissions"), ("a.py", "neither a folder nor")],
)
def test_what_is_not_a_class_is_named(tmp_path, name, cause):
    lay_out(tmp_path, {"a.py": CODE, "empty/README.md": b""})
    with pytest.raises(UserError, match=cause):
        discover(tmp_path / name)


def test_one_submission(tmp_path):
    lay_out(tmp_path, {"ada.py": CODE})
    assert submission_at(tmp_path / "ada.py").student == "ada"
    assert submission_at(tmp_path, "a/b").student == "a_b"
    with pytest.raises(UserError, match="does not exist"):
        submission_at(tmp_path / "bo.py")


def test_the_digest_follows_content_and_names_but_not_place(tmp_path):
    same = {"a/w.py": CODE, "b/w.py": CODE, "b/.git/HEAD": b"x"}
    lay_out(tmp_path, {**same, "c/w.py": CODE + b"#", "d/v.py": CODE})
    a, b, c, d = (fetch(each).digest for each in discover(tmp_path).submissions)
    assert a == b and len({a, c, d}) == 3


def test_a_large_zip_is_listed_once_and_read_by_other_processes(tmp_path):
    files = {f"s{n:05}.py": f"n = {n}" for n in range(10_000)}
    lay_out(tmp_path, {"class.zip": zipped(files, zipfile.ZIP_STORED)})
    started = time.process_time()
    submissions = discover(tmp_path / "class.zip").submissions
    uploads = [fetch(each) for each in submissions]
    assert time.process_time() - started < 5
    assert [upload.files[0].data.decode() for upload in uploads] == list(files.values())
    assert len(pickle.dumps(submissions[0])) < 1000
    with multiprocessing.Pool(2) as pool:
        assert pool.map(fetch, submissions[:200], chunksize=5) == uploads[:200]
