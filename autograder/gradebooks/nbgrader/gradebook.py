"""nbgrader's gradebook. We set automatic scores, flags and penalties, never a person's marks."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct
from nbgrader import api
from sqlalchemy.orm import selectinload

from autograder.errors import UserError
from autograder.gradebooks.nbgrader.autograded import GradingRecord
from autograder.gradebooks.nbgrader.feedback import GradebookEntry
from autograder.gradebooks.nbgrader.folders import gradebook_file
from autograder.gradebooks.nbgrader.lateness import LatePenalties, has_score, total
from autograder.gradebooks.nbgrader.layout import released_cells, test_id


class GradedSubmission(Struct, frozen=True):
    """What the gradebook is told about one student."""

    record: GradingRecord
    timestamp: datetime | None
    # Whether a person's marks may have been given to other work than this.
    changed: bool


class AssignmentRows:
    """One assignment's rows. `converter` is nbgrader's, and brings the course's settings."""

    def __init__(self, converter: Any, assignment: str) -> None:
        missing = UserError(
            f"The gradebook has no {assignment}. Run: nbgrader generate_assignment {assignment}"
        )
        # Opening a gradebook would create it.
        if (file := gradebook_file(converter.coursedir)) and not file.exists():
            raise missing
        self._gradebook = api.Gradebook(converter.coursedir.db_url, converter.coursedir.course_id)
        self._db = self._gradebook.db
        try:
            self._notebook = self._gradebook.find_notebook(assignment, assignment)
        except api.MissingEntry:
            self.close()
            raise missing from None
        notebook = self._notebook
        self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
        self.other_notebooks = [n.name for n in notebook.assignment.notebooks if n is not notebook]
        # Names by the database's own ids.
        self._graded = {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells}
        self._commented = {c.id: c.name for c in notebook.solution_cells + notebook.task_cells}
        self.cells = released_cells(notebook)
        self._penalties = LatePenalties(converter, notebook.assignment.duedate)
        self._db.rollback()

    def close(self) -> None:
        self._gradebook.close()

    def enrolled(self) -> set[str]:
        """The ids of the course's students."""
        return {student for (student,) in self._db.query(api.Student.id)}

    def enter(self, batch: Sequence[GradedSubmission]) -> None:
        """Writes the scores in one transaction, so that a crash leaves no rows half done."""
        students = [each.record.result.student for each in batch]
        try:
            notebooks = self._submitted(students)
            known = self._db.query(api.Student).filter(api.Student.id.in_(students))
            for student in set(students) - {student.id for student in known}:
                self._db.add(api.Student(id=student))
            for student, graded in zip(students, batch, strict=True):
                notebook = notebooks.get(student) or self._new_submission(student)
                notebook.assignment.timestamp = graded.timestamp
                self._score(notebook, graded)
                self._penalties.assign(notebook)
            self._db.commit()
        finally:
            self._db.rollback()

    def update_penalty(self, student: str) -> None:
        """Makes the late penalty follow the marks that were given after grading."""
        for notebook in self._submitted([student]).values():
            self._penalties.follow_marks(notebook)
        self._db.commit()

    def entries(self, students: Collection[str]) -> dict[str, GradebookEntry]:
        """Reads the rows as of now: someone may be marking in formgrader while we run."""
        found = {
            student: GradebookEntry(
                auto={self._graded[g.cell_id]: g.auto_score for g in notebook.grades},
                manual={self._graded[g.cell_id]: g.manual_score for g in notebook.grades},
                comments={
                    self._commented[comment.cell_id]: comment.manual_comment
                    for comment in notebook.comments
                    if comment.manual_comment
                },
                extra_credit=sum(g.extra_credit or 0.0 for g in notebook.grades if has_score(g)),
                score=total(notebook),
                late_penalty=notebook.late_submission_penalty or 0.0,
            )
            for student, notebook in self._submitted(students).items()
        }
        self._db.rollback()
        return found

    def _submitted(self, students: Collection[str]) -> dict[str, Any]:
        notebook, submission = api.SubmittedNotebook, api.SubmittedAssignment
        rows = (
            self._db.query(submission, notebook)
            .join(submission.notebooks)
            .filter(notebook.notebook_id == self._notebook_id, submission.student_id.in_(students))
            .options(*map(selectinload, (notebook.grades, notebook.comments, notebook.assignment)))
            .populate_existing()
        )
        return {row[0].student_id: row[1] for row in rows}

    def _new_submission(self, student: str) -> Any:
        """As `Gradebook.add_submission` makes it, but without a commit for each student."""
        submission = api.SubmittedAssignment(assignment_id=self._assignment_id, student_id=student)
        notebook = api.SubmittedNotebook(
            notebook_id=self._notebook_id,
            assignment=submission,
            grades=[api.Grade(cell_id=cell, needs_manual_grade=True) for cell in self._graded],
            comments=[api.Comment(cell_id=cell) for cell in self._commented],
        )
        self._db.add(submission)
        return notebook

    def _score(self, notebook: Any, graded: GradedSubmission) -> None:
        answers = graded.record.answers
        scores = {name: 0.0 for name, answer in answers.items() if answer == ""}
        scores |= {test_id(name): part.score for name, part in graded.record.result.parts.items()}
        for grade in notebook.grades:
            score = scores.get(self._graded[grade.cell_id])
            if grade.manual_score is None:
                grade.needs_manual_grade = score is None
            elif graded.changed or score != grade.auto_score:
                grade.needs_manual_grade = True
            grade.auto_score = score
        for comment in notebook.comments:
            untouched = answers.get(self._commented[comment.cell_id]) == ""
            comment.auto_comment = "No response." if untouched else None

    def unscored(self) -> list[str]:
        """Lists the students who have a cell that nobody and nothing has scored."""
        notebook, submission = api.SubmittedNotebook, api.SubmittedAssignment
        rows = (
            self._db.query(submission.student_id)
            .join(submission.notebooks)
            .join(notebook.grades)
            .filter(notebook.notebook_id == self._notebook_id)
            .filter(api.Grade.auto_score.is_(None), api.Grade.manual_score.is_(None))
        )
        return sorted({student for (student,) in rows})
