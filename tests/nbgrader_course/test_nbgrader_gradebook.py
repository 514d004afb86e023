"""What people enter in the gradebook, through regrades and crashes."""

import json
from datetime import timedelta

import pytest
from nbgrader_school import DUE, LATE, NAME, NOT_HALVED, NOTEBOOK, known, solve

from autograder.errors import UserError
from autograder.gradebooks.nbgrader import destination
from autograder.gradebooks.nbgrader.batch import grade_course

PENALTY = """
from nbgrader.plugins import BasePlugin

class TenADay(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return 10 * total_seconds_late / 86400
"""


def mark_by_hand(school, student):
    with school.gradebook() as book:
        for name, score in (("written-1", 3), ("compute_cost", 12)):
            grade = book.find_grade(name, NAME, NAME, student)
            grade.manual_score, grade.needs_manual_grade = score, False
        book.find_grade("quiz", NAME, NAME, student).extra_credit = 2
        book.find_comment("compute_cost-code", NAME, NAME, student).manual_comment = "So close."
        book.db.commit()


def test_marks_extensions_and_penalties_survive_both_routes(school, composer):
    (school.root / "ten_a_day.py").write_text(PENALTY)
    school.configure("c.AssignLatePenalties.plugin_class = 'ten_a_day.TenADay'")
    work = solve(school.released(), composer, written="", compute_cost=NOT_HALVED)
    for student in ("late", "excused"):
        school.hand_in(student, work, timestamp=LATE)
    school.hand_in("blank", school.released(), timestamp=LATE)
    with school.gradebook() as book:
        book.update_or_create_assignment(NAME, duedate=DUE)
    grade_course(school.root, NAME, jobs=1)
    assert school.exported() == {"late": 70, "excused": 70, "blank": 0}

    mark_by_hand(school, "late")
    with school.gradebook() as book:
        book.find_submission(NAME, "excused").extension = timedelta(days=1)
        book.db.commit()
    grade_course(school.root, NAME, jobs=1)
    expected = {"late": 80 + 12 + 3 + 2 - 10, "excused": 80, "blank": 0}
    assert school.exported() == expected
    page = school.feedback("late")
    assert all(text in page for text in ("87 <small>/ 105", "So close.", "Late penalty"))
    # The work is the same, so the marks on it need no second look.
    assert not any(flagged for _, flagged in school.grades("late").values())

    school.nbgrader("autograde", NAME, "--force")
    school.nbgrader("generate_feedback", NAME, "--force")
    assert school.exported() == expected
    assert school.feedback("late") == page


def test_a_resubmission_after_a_crash_keeps_the_marks_and_flags_them(school, composer, monkeypatch):
    school.hand_in("ada", solve(school.released(), composer, compute_cost=NOT_HALVED))
    grade_course(school.root, NAME)
    mark_by_hand(school, "ada")
    school.hand_in("ada", solve(school.released(), composer, written="Other"), timestamp=LATE)

    def full_disk(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(destination, "write_all", full_disk)
        grade_course(school.root, NAME)
    assert grade_course(school.root, NAME).reused == 0
    assert school.automatic("ada") == 100
    assert school.grades("ada")["written-1"] == (None, True)
    assert "97 <small>/ 105" in school.feedback("ada")


def test_reveal_holds_for_the_plug_in_until_it_is_taken_back(school):
    notebook = school.released()
    school.hand_in("cy", notebook)
    grade_course(school.root, NAME, reveal=True)
    school.nbgrader("autograde", NAME, "--force")
    school.nbgrader("generate_feedback", NAME, "--force")
    assert "Right answer" in school.feedback("cy")
    grade_course(school.root, NAME)
    assert "Right answer" not in school.feedback("cy")


def test_changed_points_scale_the_part(school, composer):
    path = school.root / "source" / NAME / NOTEBOOK
    source = json.loads(path.read_text())
    known(source, "quiz")["metadata"]["nbgrader"]["points"] = 30
    path.write_text(json.dumps(source))
    school.nbgrader("generate_assignment", NAME, "--force")
    school.hand_in("ada", solve(school.released(), composer))
    grade_course(school.root, NAME)
    assert school.automatic("ada") == 115
    assert "115 <small>/ 120" in school.feedback("ada")


def test_the_course_says_who_is_graded(school):
    with pytest.raises(UserError, match="nbgrader collect"):
        grade_course(school.root, NAME)
    school.configure("c.Autograde.create_student = False")
    school.configure("c.CourseDirectory.student_id_exclude = 'ben'")
    for student in ("ada", "ben", "stranger"):
        school.hand_in(student, school.released())
    with school.gradebook() as book:
        book.add_student("ada")
    summary = grade_course(school.root, NAME)
    assert [result.student for result in summary.results] == ["ada"]
    assert summary.skipped == ["ben: excluded", "stranger: not in the gradebook"]


def test_a_late_student_gets_the_same_by_either_route(school, composer):
    school.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    work = solve(school.released(), composer)
    # An hour before and an hour after the deadline, which is noon in UTC.
    school.hand_in("east", work, timestamp="2030-01-02 13:00:00.000000 +0200")
    for student in ("west", "exported"):
        school.hand_in(student, work, timestamp="2030-01-02 08:00:00 -0500")
    with school.gradebook() as book:
        book.update_or_create_assignment(NAME, duedate=DUE)
    school.nbgrader("autograde", NAME)
    with school.gradebook() as book:
        for student in ("east", "west", "exported"):
            book.find_grade("written-1", NAME, NAME, student).manual_score = 5
        book.db.commit()
    school.nbgrader("generate_feedback", NAME, "--student=west")
    assert ">0 <small>/ 105" in school.feedback("west")
    assert school.exported() == {"east": 105, "west": 0, "exported": 0}
    grade_course(school.root, NAME)
    assert school.exported() == {"east": 105, "west": 0, "exported": 0}


STRICT_EXCHANGE = """
import pathlib
from nbgrader.exchange import abc

class ReleaseFeedback(abc.ExchangeReleaseFeedback):
    "Like nbexchange's, it needs each page's notebook, under the assignment's name."

    def start(self):
        for page in pathlib.Path("feedback").glob("*/*/*.html"):
            assert page.stem == page.parent.name
            pathlib.Path("submitted", *page.parts[1:]).with_suffix(".ipynb").read_bytes()
            print("Released", page.parts[1])
"""


def test_a_renamed_notebook_does_not_stop_an_exchange_plug_in(school):
    (school.root / "strict.py").write_text(STRICT_EXCHANGE)
    school.configure("c.ExchangeFactory.release_feedback = 'strict.ReleaseFeedback'")
    school.hand_in("ada", school.released(), name="my work.ipynb")
    school.hand_in("ben", school.released())
    warning = grade_course(school.root, NAME, jobs=1).warnings[-1]
    assert f"Send {NAME}.htm from the feedback folder to: ada." in warning
    school.nbgrader("generate_feedback", NAME, "--force")
    assert "Feedback for ada" in (school.root / "feedback/ada" / NAME / f"{NAME}.htm").read_text()
    assert "Released ben" in school.nbgrader("release_feedback", NAME)
