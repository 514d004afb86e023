"""One assignment of a course, opened for grading. Both routes work through this."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any

from autograder.course import course as courses
from autograder.course.assignment import Assignment
from autograder.course.prepare import policy, prepare
from autograder.errors import UserError
from autograder.gradebooks.nbgrader import feedback
from autograder.gradebooks.nbgrader.autograded import Record
from autograder.gradebooks.nbgrader.book import Book
from autograder.gradebooks.nbgrader.folders import Folders
from autograder.gradebooks.nbgrader.layout import Layout, test_id
from autograder.gradebooks.nbgrader.marking import Job, Marked
from autograder.gradebooks.nbgrader.settings import FILE, Settings
from autograder.grading.workers import JudgeSetup
from autograder.intake import notebooks
from autograder.intake.flaws import Refused
from autograder.sandbox.launch import Isolation
from autograder.storage import digest


class Desk:
    """`converter` is nbgrader's Autograde or GenerateFeedback."""

    def __init__(self, converter: Any, name: str, settings: Settings) -> None:
        self._coursedir, self._settings = converter.coursedir, settings
        self.folders = Folders(self._coursedir, name)
        self._prepared = prepare(self._assignment(name), settings.language)
        self.book = Book(converter, name)
        for part in self._prepared.spec.points:
            slot = self.book.slots.get(test_id(part))
            if not slot or slot.points is None or slot.solution or slot.cell_type != "code":
                self.close()
                raise UserError(
                    f"The gradebook has no test cell for {part}. Run `autograder release` "
                    "again, and then `nbgrader generate_assignment --force`."
                )

    def close(self) -> None:
        self.book.close()

    def _assignment(self, name: str) -> Assignment:
        where = self._settings.course
        try:
            course = courses.find(self.folders.root / where if where else courses.BUNDLED)
            return course.assignment(name)
        except UserError as error:
            hint = f"If the course has moved, correct its path in {self.folders.root / FILE}."
            raise UserError(f"{error}\n{hint}") from None

    @cached_property
    def setup(self) -> JudgeSetup:
        isolation: Isolation = "none" if self._settings.trust_submissions else "landlock"
        rules = policy(self._prepared.assignment, isolation, *self.folders.private())
        return JudgeSetup(self._prepared, rules, self._settings.reveal)

    @cached_property
    def _common(self) -> tuple[Layout, frozenset[str], str]:
        layout = Layout(self.book.slots, frozenset(self._prose()))
        options = (self._settings.reveal, self.setup.policy.isolation, sorted(layout.slots.items()))
        return layout, self.folders.supplied(), digest(self._prepared.fingerprint, repr(options))

    def _prose(self) -> Iterator[str]:
        # The released notebook adds the course's header and footer.
        for step in ("source", "release"):
            with suppress(FileNotFoundError, Refused):
                data = (self.folders.of(step) / self.folders.notebook).read_bytes()
                yield from (text for kind, text, _ in notebooks.all_cells(data) if kind != "code")

    def job(self, student: str) -> Job:
        submitted = self.folders.of("submitted", student)
        notebook = self.folders.of("autograded", student) / self.folders.notebook
        readable = self._timestamp(student)[1]
        return Job(student, str(submitted), str(notebook), *self._common, not readable)

    def _timestamp(self, student: str) -> tuple[datetime | None, bool]:
        """When it was handed in, if that is said; and whether what is said is a date."""
        try:
            folder = self.folders.of("submitted", student)
            return self._coursedir.get_existing_timestamp(str(folder)), True
        # nbgrader reports a bad date through a method that it lacks.
        except (AttributeError, OSError, OverflowError, ValueError):
            return None, False

    def enter(self, batch: Sequence[Marked]) -> None:
        self.book.enter([(each, self._timestamp(each.record.result.student)[0]) for each in batch])

    def receipts(self, student: str) -> dict[str, bytes]:
        # Unguessable, since it names the page in the exchange; and the same on every run.
        return self.folders.receipts(student, digest(self._seed, self.folders.assignment, student))

    @cached_property
    def _seed(self) -> str:
        return courses.secret_seed(self._prepared.assignment.state)

    def pages(self, records: dict[str, Record]) -> Iterator[tuple[str, str]]:
        """Each student's feedback, with the gradebook as it stands."""
        standings, reveal = self.book.standings(records), self._settings.reveal
        for student, record in records.items():
            if student not in standings:
                raise UserError(f"The gradebook has no submission by {student}. Grade it again.")
            slots = self.book.slots
            yield student, feedback.page(self._prepared, record, slots, standings[student], reveal)
