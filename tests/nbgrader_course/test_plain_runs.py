"""A course's own assignment: the proof, later runs, formgrader's route and a cluster."""

import json
import os

import pytest
from nbgrader_school import LATE, known
from plain_course import RIGHT

from autograder.gradebooks.nbgrader.plain.assignment import PlainAssignment

FULL = [2, 3, 1]


def edit_source(school, name, code):
    path = school.root / "source/ps/p1.ipynb"
    notebook = json.loads(path.read_text())
    known(notebook, name)["source"] = code
    path.write_text(json.dumps(notebook))


def test_a_source_that_fails_here_stops_the_run_and_names_each_cause(plain, grade_plain):
    plain.submit("ann")
    outside = plain.folder / "shared"
    outside.mkdir()
    (outside / "two").write_text("2")
    edit_source(plain, "double", f"open('{outside}/two')\n{RIGHT['double']}")
    edit_source(plain, "total", "import not_installed")
    plain.configure("c.ConfinedNotebooks.may_fail = ['ps/p1/doubles']")
    printed = grade_plain(plain, code=1)
    assert "does not earn its own points in: sums." in printed
    assert "c.ConfinedNotebooks.readable" in printed
    assert "'not_installed' A library is missing" in printed
    assert not {"autograded", "autograder.json"} & set(os.listdir(plain.root))

    path = plain.root / "nbgrader_config.py"
    path.write_text(path.read_text().replace("doubles", "sums"))
    plain.configure(f"c.ConfinedNotebooks.readable = ['{outside}']")
    # As with autotests, the test that counts is the one in the gradebook.
    edit_source(plain, "doubles", "### AUTOTEST double(2)\nassert False")
    grade_plain(plain)
    assert plain.scores("ann") == FULL


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("c.ConfinedNotebooks.readable = ['source']", "which students must not read"),
        ("c.ConfinedNotebooks.memory = 1", "unknown field `memory`"),
        ("c.Autograde.autograde_preprocessors = []", "must hold nbgrader's own Execute"),
        ("c.Autograde.create_student = False", None),
    ],
)
def test_the_courses_settings_are_checked_and_followed(plain, grade_plain, setting, cause):
    plain.submit("ann")
    plain.configure(setting)
    assert (cause or "ann: not in the gradebook") in grade_plain(plain, code=1 if cause else 0)
    assert not (plain.root / "autograded").exists()


def test_another_language_is_refused(plain, grade_plain):
    plain.submit("ann")
    with plain.gradebook() as book:
        book.update_or_create_notebook("p2", "ps", kernelspec='{"name": "ir", "language": "R"}')
    assert "p2.ipynb is in R" in grade_plain(plain, code=1)


def test_a_run_resumes_and_then_regrades_only_what_changed(plain, grade_plain, monkeypatch):
    for student in ("ann", "bob", "cy"):
        plain.submit(student, timestamp=LATE)
    enter = PlainAssignment.enter

    def interrupted(self, executed):
        if executed.student == "bob":
            raise KeyboardInterrupt
        return enter(self, executed)

    with monkeypatch.context() as patch:
        patch.setattr(PlainAssignment, "enter", interrupted)
        grade_plain(plain, code=1)
    assert "Graded 3 of 3 submissions (1 unchanged" in grade_plain(plain)
    assert plain.rows("ann")["p1"] == 1

    with plain.gradebook() as book:
        for student in ("ann", "bob"):
            grade = book.find_grade("why", "p1", "ps", student)
            grade.manual_score, grade.needs_manual_grade = 3, False
        book.db.commit()
    plain.submit("bob", double="double = abs")
    plain.set_due(LATE)
    assert "(2 unchanged" in grade_plain(plain)
    assert (plain.scores("bob"), plain.rows("ann")["p1"]) == ([0, 3, 1], None)
    assert [plain.rows(student)["why"][1] for student in ("ann", "bob")] == [False, True]

    # As when stock nbgrader did the grading: the marks on the same work need no second look.
    (plain.root / "class_reports/ps/results/ann.json").unlink()
    (plain.root / "source/ps/data/numbers.txt").write_text("3 2 1")
    assert "unchanged" not in grade_plain(plain)
    assert plain.rows("ann")["why"] == (0, False)
    assert plain.exported("ps")["ann"] == 9


def test_formgraders_button_and_nbgraders_options_use_the_same_engine(plain, grade_plain):
    from nbgrader.apps.api import NbGraderAPI

    from autograder.gradebooks.nbgrader import configuration

    plain.submit("ann")
    assert "Restart formgrader" in grade_plain(plain)
    plain.submit("bob", total=f"open('{plain.root}/gradebook.db'); total = 6")
    with configuration.opened(plain.root) as app:
        pressed = NbGraderAPI(app.coursedir, parent=app).autograde("ps", "bob")
    assert pressed["success"], pressed
    assert plain.scores("bob") == [2, None, 1]
    assert "PermissionError" in plain.autograded("bob").read_text()

    before = plain.autograded("ann", "p2.ipynb").read_bytes()
    (plain.submit("ann", double="double = abs") / "p2.ipynb").write_text("not looked at")
    plain.nbgrader("autograde", "ps", "--student", "ann", "--notebook", "p1", "--force")
    assert plain.scores("ann") == [0, 3, 1]
    assert plain.autograded("ann", "p2.ipynb").read_bytes() == before

    plain.submit("bob", timestamp=LATE)
    zero = ("--AssignLatePenalties.plugin_class=nbgrader.plugins.LateSubmissionPlugin",)
    zero += ("--LateSubmissionPlugin.penalty_method=zero",)
    assert "Skipping existing assignment" in plain.nbgrader("autograde", "ps", *zero)
    assert (plain.scores("bob"), plain.rows("bob")["p1"]) == (FULL, 5)

    plain.submit("cy", double="double = abs")
    options = ("--no-execute", "--AutogradeApp.permissions=640")
    plain.nbgrader("autograde", "ps", "--student", "cy", *options)
    cells = json.loads(plain.autograded("cy").read_text())["cells"]
    assert not any(each.get("outputs") for each in cells)
    assert plain.autograded("cy").stat().st_mode & 0o777 == 0o640


def test_a_cluster_gives_the_same_scores(plain, grade_plain):
    distributed = pytest.importorskip("distributed")
    plain.submit("ann")
    plain.submit("bob", total=f"open('{plain.root}/gradebook.db'); total = 6")
    plain.configure("c.CourseDirectory.groupshared = True")
    with plain.gradebook() as book:
        book.update_or_create_notebook("p2", "ps", kernelspec="{}")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, **options
    ) as cluster:
        grade_plain(plain, "--scheduler", cluster.scheduler_address)
    assert (plain.scores("ann"), plain.scores("bob")) == (FULL, [2, None, 1])
    assert plain.autograded("ann").stat().st_mode & 0o777 == 0o664
    assert plain.autograded("ann").parent.stat().st_mode & 0o2770 == 0o2770
