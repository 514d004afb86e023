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
    def roster_of(files, layout=None):
        if request.param == "folder":
            return discover(lay_out(tmp_path / "class", files), layout)
        prefix = "class/" if request.param == "zipped folder" else ""
        archive = zipped({prefix + name: data for name, data in files.items()})
        (tmp_path / "class.zip").write_bytes(archive)
        return discover(tmp_path / "class.zip", layout)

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
    assert resubmitted.identity == Identity("canvas", "103", "leesam", True, ("10005_work-1.py",))
    assert read(fetch(resubmitted)).sources[0].cells[0].text == "second = 2"
    assert roster.skipped == ["leesam_103_9004_work.py: replaced by a later upload"]


def test_anonymous_canvas_download(roster_of):
    roster = roster_of({"anon_aB3xY_7_work.py": CODE, "LATE_anon_12345_8_work.py": CODE})
    assert [(each.student, each.identity) for each in roster.submissions] == [
        ("anon_12345", Identity("canvas", "anon_12345", "", True, ("8_work.py",))),
        ("anon_aB3xY", Identity("canvas", "anon_aB3xY", "", False, ("7_work.py",))),
    ]


@pytest.mark.parametrize(
    "students", [["hw_1_2031_ada", "hw_1_2032_bo"], ["ada_2031_1_hw", "bo_2031_1_hw"]]
)
def test_names_that_only_resemble_canvas_stay_apart(roster_of, students):
    assert list(contents(roster_of({f"{name}.py": CODE for name in students}))) == students


def scripts(*names):
    return {f"{name}.py": CODE for name in names}


@pytest.mark.parametrize(
    "students",
    [
        [f"hw1_{2101 + n % 2}_{20210001 + n}_student{n}" for n in range(30)],
        ["hw1_2101_20210001_ada", "hw1_2101_20210002_bo"],
        ["hw1_2101_20210001_work", "hw1_2101_20210002_work", "hw1_2102_20210003_work"],
        ["cs_1_2031_ada", "cs_1_2032_bo", "math_2_2033_cy", "math_2_2034_di"],
        [f"{'abcdef'[n % 6]}_{n % 6 + 1}_{2000 + n}_student{n}" for n in range(60)],
        ["hw1_LATE_2101_20210001_ada", "hw1_2101_20210002_bo", "hw1_2102_20210003_cy"],
    ],
    ids=lambda students: students[0],
)
def test_people_are_never_merged_on_a_guess(roster_of, students):
    with pytest.raises(UserError, match=r"two students' work.*--layout plain.*--layout canvas"):
        roster_of(scripts(*students))
    roster = roster_of(scripts(*students), "plain")
    assert list(contents(roster)) == sorted(students)
    assert "as a class folder" in roster.reading
    roster = roster_of(scripts(*students), "canvas")
    assert len(roster.submissions) < len(students) and "as a Canvas download" in roster.reading


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["ada_101_1_work", "ada_101_2_helpers", "bo_102_3_work", "bo_102_4_helpers"], 2),
        (["ada_101_1_work", "ada_101_2_helpers", "bo_102_3_lab"], 2),
        (["ada_101_1_work", "ada_101_2_work-1"], 1),
        ([f"{n}_10{i}_{i}{k}_{n}{k}" for i, n in enumerate("abcde", 1) for k in "12"], 5),
        ([f"{n}_10{i}_{i}{k}_part{k}" for i, n in enumerate("ab", 1) for k in range(9)], 2),
    ],
)
def test_several_files_of_a_canvas_student_need_no_option(roster_of, files, students):
    assert len(roster_of(scripts(*files)).submissions) == students


@pytest.mark.parametrize(
    ("files", "users"),
    [
        (["group_1_103_9004_work", "group_2_104_9005_work"], ["103", "104"]),
        (["group_1_103_9004_work", "group_2_LATE_104_9005_work"], ["103", "104"]),
        (["group_1_103_9004_work", "group_120_104_9005_2_work"], ["104", "103"]),
        (["owls_104_9005_work", "team_2031_103_9004_work"], ["104", "103"]),
        # Students who put a number before the file's name.
        (["ada_7_9004_2031_work", "bo_8_9005_work"], ["7", "8"]),
        (["li_103_9004_20210001_work", "li_104_9005_20210002_work"], ["103", "104"]),
    ],
)
def test_a_number_in_a_canvas_name_is_not_the_user(roster_of, files, users):
    assert [each.identity.id for each in roster_of(scripts(*files)).submissions] == users


def test_a_lone_canvas_student_with_helpers_needs_no_option(roster_of):
    roster = roster_of({"ada_101_1_work.py": CODE, "ada_101_2_helpers.py": b"def other(): ..."})
    assert contents(roster) == {"ada_101": ["helpers.py", "work.py"]}


def test_a_lone_canvas_group_is_asked_about(roster_of):
    files = scripts("group_1_103_9004_work")
    with pytest.raises(UserError, match="--layout canvas-groups"):
        roster_of(files)
    assert contents(roster_of(files, "canvas-groups")) == {"group_1_103": ["work.py"]}
    assert contents(roster_of(files, "canvas")) == {"group_1": ["9004_work.py"]}


def test_a_layout_that_does_not_fit_is_refused(roster_of):
    with pytest.raises(UserError, match="named as in a Moodle download"):
        roster_of(scripts("ada", "bo"), "moodle")


def test_blackboard_download(roster_of):
    early, late = "attempt_2031-09-30-23-00-00", "attempt_2031-10-01-08-00-00"
    roster = roster_of(
        {
            f"HW_1_s_lee_{early}.txt": b"Name: Sam Lee (s_lee)\n",
            f"HW_1_s_lee_{early}_first.py": CODE,
            f"HW_1_s_lee_{late}.txt": b"Name: Sam (Sammy) Lee (s_lee)\r\nAssignment: HW_1\r\n",
            f"HW_1_s_lee_{late}_second.py": CODE,
            f"HW_1_s_lee_{late}_my_helpers.py": CODE,
            f"HW_1_s_poe_{early}_no_receipt.py": CODE,
            f"HW_1_s_wu_{early}.txt": "Name: 吴 (s_wu)\nSubmission Field:\nSorry".encode(),
        }
    )
    assert contents(roster) == {
        "s_lee": ["my_helpers.py", "second.py"],
        "s_poe": ["no_receipt.py"],
        "s_wu": [],
    }
    assert roster.submissions[0].identity == Identity("blackboard", "s_lee", "Sam (Sammy) Lee")
    assert roster.skipped == [f"HW_1_s_lee_{early}_first.py: replaced by a later attempt"]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_download(roster_of, joint):
    roster = roster_of(
        {
            "index.html": b"<html>",
            f"11-9 - Sam Lee - Oct 1, 2031 305 PM{joint}first.py": CODE,
            f"11-9 - Sam Lee - Oct 2, 2031 1105 AM{joint}Lee - 2031 1200 - final.py": CODE,
            f"11-9 - Sam Lee - Oct 2, 2031 1105 AM{joint}helpers.py": CODE,
            f"12-9 - Sam Lee - Oct 1, 2031 305 PM{joint}work.py": CODE,
        }
    )
    assert contents(roster) == {
        "Sam_Lee_11": ["Lee - 2031 1200 - final.py", "helpers.py"],
        "Sam_Lee_12": ["work.py"],
    }
    assert [reason.rpartition(": ")[2] for reason in roster.skipped] == [
        "replaced by a later attempt"
    ]


def attempts(earlier, later):
    return scripts(f"1-9 - Ada - {earlier} - earlier", f"1-9 - Ada - {later} - later")


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Oct 1, 2031 1205 AM", "Oct 1, 2031 105 AM"),
        ("Oct 1, 2031 1159 AM", "Oct 1, 2031 1200\u202fPM"),
        ("Oct 1, 2031 1205 PM", "Oct 1, 2031 105 PM"),
        ("Oct 9, 2031 305 PM", "Oct 10, 2031 905 AM"),
        ("Dec 31, 2031 305 PM", "Jan 1, 2032 305 PM"),
        ("30 September 2031 310 PM", "1 October 2031 310 PM"),
        ("31 mrt 2031 1505", "1 mei 2031 905"),
        ("30 juin 2031 15h05", "1 juillet 2031 15h05"),
        ("2031-09-30 1505", "2031-10-01 0905"),
    ],
)
def test_brightspace_attempts_are_ordered_by_time(tmp_path, earlier, later):
    roster = discover(lay_out(tmp_path, attempts(earlier, later)))
    assert contents(roster) == {"Ada_1": ["later.py"]}


def test_an_unclear_brightspace_date_is_not_guessed(tmp_path):
    with pytest.raises(UserError, match=r"date in .* is not clear"):
        discover(lay_out(tmp_path, attempts("01-02-2031 1505", "02-01-2031 1505")))


@pytest.mark.parametrize(
    "pattern", ["HW {}_ada_attempt_2031-10-01-08-00-00.txt", "1-{} - Ada - Oct 1, 2031 305 PM/w.py"]
)
def test_two_assignments_are_not_two_attempts(roster_of, pattern):
    with pytest.raises(UserError, match="two assignments"):
        roster_of({pattern.format(n): b"Name: Ada (ada)" for n in (1, 2)})


@pytest.mark.parametrize(
    "students",
    [
        {"ada/work.py": "ada", "bo/work.py": "bo"},
        {f"s{n}.py": f"s{n}" for n in range(5)},
        {"Ada_7_assignsubmission_file/work.py": "Ada_7"},
    ],
)
@pytest.mark.parametrize("wrapper", ["all/", "Sheet 1/handed in/"])
def test_a_class_is_found_under_wrapper_folders(roster_of, wrapper, students):
    beside = {"marks.xlsx": b"", "sheet.pdf": b"%PDF-"}
    roster = roster_of({wrapper + name: CODE for name in students} | beside)
    assert list(contents(roster)) == list(students.values())
    assert f"/{wrapper[:-1]} as " in roster.reading
    assert roster.skipped == [f"{name}: outside {wrapper}" for name in beside]


@pytest.mark.parametrize("code", [CODE, b"answer = 42"])
def test_a_wrapper_that_may_be_one_student_is_asked_about(roster_of, code):
    files = {"a/b/ada.py": code, "a/b/bo.py": code}
    with pytest.raises(UserError, match=r"--layout plain.*--layout single"):
        roster_of(files)
    assert list(contents(roster_of(files, "plain"))) == ["ada", "bo"]
    assert contents(roster_of(files, "single")) == {"a": ["b/ada.py", "b/bo.py"]}


@pytest.mark.parametrize("more", [{"helpers.py": b"def other(): ..."}, {"work.ipynb": notebook()}])
def test_a_lone_student_with_several_files_needs_no_option(tmp_path, more):
    lay_out(tmp_path / "ada", {"work.py": CODE, "data/houses.csv": b"1,2", **more})
    assert list(contents(discover(tmp_path))) == ["ada"]


@pytest.mark.parametrize(
    "files",
    [
        scripts("A/ada/work", "A/bo/work", "B/cy/work", "B/di/work"),
        scripts("all/A/ada/work", "all/A/bo/work", "all/B/cy/work", "all/B/di/work"),
        scripts("template", *(f"all/s{n}" for n in range(5))),
        {f"{n}.zip": zipped(scripts(f"ada_{n}1_1_work", f"bo_{n}2_2_work")) for n in (10, 20)},
    ],
)
def test_sections_side_by_side_are_not_a_student_each(roster_of, files):
    with pytest.raises(UserError, match=r"several students.*--layout plain"):
        roster_of(files)
    assert len(roster_of(files, "plain").submissions) == 2


@pytest.mark.parametrize(
    "own",
    [scripts(*(f"v{n}/work" for n in range(6))), attempts("01-02-2031 1505", "02-01-2031 1505")],
)
def test_one_students_files_do_not_stop_a_class(roster_of, own):
    files = scripts("bo", "cy") | {f"ada/{name}": code for name, code in own.items()}
    assert list(contents(roster_of(files))) == ["ada", "bo", "cy"]


def test_a_class_in_a_zip_in_a_zip_is_refused(tmp_path):
    inner = zipped(scripts("ada/work", "bo/work"))
    lay_out(tmp_path, {"outer.zip": zipped({"inner.zip": inner})})
    with pytest.raises(UserError, match="zip inside a zip"):
        discover(tmp_path / "outer.zip")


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
