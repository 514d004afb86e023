"""An nbgrader course as the destination of a run of our own command."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nbgrader.converters import Autograde, GenerateFeedback

from autograder.errors import UserError
from autograder.gradebooks.nbgrader import enrolment, settings
from autograder.gradebooks.nbgrader.assignment import CourseAssignment
from autograder.gradebooks.nbgrader.autograded import GradingRecord
from autograder.gradebooks.nbgrader.folders import write_all
from autograder.gradebooks.nbgrader.task import GradedNotebook, NotebookTask
from autograder.grading.loop import batched
from autograder.reports.summary import Summary, named
from autograder.results.model import Result


class CourseRun:
    """Takes uploads from submitted/, and fills in the gradebook, autograded/ and feedback/."""

    # Students in one transaction: few enough that formgrader never waits long for the gradebook.
    batch_size = 25

    def __init__(self, app: Any, name: str, chosen: settings.Settings) -> None:
        self._autograde = Autograde(coursedir=app.coursedir, parent=app)
        self._generate_feedback = GenerateFeedback(coursedir=app.coursedir, parent=app)
        self._assignment = CourseAssignment(self._autograde, name, chosen)
        self._folders, self._name = self._assignment.folders, name
        self.setup = self._assignment.setup
        self._skipped: list[str] = []
        self._undelivered: list[str] = []

    def close(self) -> None:
        self._assignment.close()

    def tasks(self) -> list[NotebookTask]:
        name, rows = self._name, self._assignment.rows
        if others := rows.other_notebooks:
            raise UserError(
                f"{name} also has the notebook {others[0]}, which only `nbgrader autograde` "
                "can run."
            )
        students, self._skipped = enrolment.to_grade(
            self._autograde, self._folders, rows.enrolled()
        )
        return [self._assignment.task(student) for student in students]

    def stored(self, student: str) -> Result | None:
        record = self._assignment.record(student)
        return record.result if record else None

    def begin(self, unchanged: Sequence[str]) -> None:
        # The plug-in follows these choices too.
        settings.save(self._folders.root, self._name, self._assignment.settings)
        # Their marks, extensions and timestamps may have changed, though their work has not.
        for batch in batched(
            filter(None, map(self._assignment.record, unchanged)), self.batch_size
        ):
            self._assignment.enter(batch, regraded=False)
            self._write(batch, {})

    def save(self, outcomes: Sequence[GradedNotebook]) -> list[Result]:
        records = [each.record for each in outcomes]
        # The gradebook goes first: nbgrader takes the files as a sign that it is done.
        self._assignment.enter(records)
        self._write(records, {each.result.student: each.notebook for each in outcomes})
        return [each.result for each in outcomes]

    def _write(self, records: Sequence[GradingRecord], notebooks: Mapping[str, bytes]) -> None:
        folders = self._folders
        for student, page in self._assignment.pages(records):
            small_files = self._assignment.exchange_files(student)
            notebook = {folders.notebook: notebooks[student]} if student in notebooks else {}
            write_all(folders.of("autograded", student), notebook | small_files)
            # At no moment may a page lie without those files, or with another submission's.
            folders.clear_pages(student)
            names = self._assignment.page_names(student)
            write_all(folders.of("feedback", student), small_files | dict.fromkeys(names, page))
            if not names[0].endswith(".html"):
                self._undelivered.append(student)
            for converter in (self._autograde, self._generate_feedback):
                converter.set_permissions(self._name, student)

    def finish(self, results: list[Result], reused: int) -> Summary:
        warnings = list(self._warnings())
        root = self._folders.root
        written = f"Wrote the gradebook and the feedback in {root}."
        return Summary(results, reused, root, self._skipped, warnings=warnings, reading=written)

    def _warnings(self) -> Iterator[str]:
        if unmarked := self._assignment.rows.unscored():
            yield f"To be marked in formgrader: {named(unmarked)}."
            if "plugin_class" not in self._autograde.config.ExportApp:
                yield (
                    "`nbgrader export` would count their missing marks as 0. To prevent that, "
                    f"run: autograder release {self._name} --nbgrader {self._folders.root}"
                )
        if undelivered := sorted(self._undelivered):
            yield (
                "Your exchange cannot return feedback on a renamed notebook. "
                f"Send {self._name}.htm from the feedback folder to: {named(undelivered)}."
            )
