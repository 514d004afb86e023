"""One assignment of an nbgrader course, opened for grading. Both routes work through it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

from msgspec import structs
from nbgrader.exchange import ExchangeFactory, default

from autograder.course import course as courses
from autograder.course.assignment import Assignment
from autograder.course.prepare import policy, prepare
from autograder.errors import UserError
from autograder.gradebooks.nbgrader import autograded, feedback, lateness, settings
from autograder.gradebooks.nbgrader.autograded import GradingRecord
from autograder.gradebooks.nbgrader.folders import CourseFolders
from autograder.gradebooks.nbgrader.gradebook import AssignmentRows, GradedSubmission
from autograder.gradebooks.nbgrader.layout import ReleasedNotebook, test_id
from autograder.gradebooks.nbgrader.settings import Settings
from autograder.gradebooks.nbgrader.task import NotebookTask
from autograder.grading.workers import JudgeSetup
from autograder.intake import notebooks
from autograder.intake.flaws import Refused
from autograder.intake.roster import submission_at
from autograder.sandbox.launch import Isolation
from autograder.storage import digest


class CourseAssignment:
    """Makes tasks, gradebook rows and pages. `converter` is one of nbgrader's."""

    def __init__(self, converter: Any, name: str, chosen: Settings) -> None:
        self._converter, self.settings = converter, chosen
        self.folders = CourseFolders(converter.coursedir, name)
        prepared = prepare(self._assignment(name), chosen.language)
        # Here a written answer is a cell of the gradebook, and not one of our parts.
        spec = structs.replace(prepared.spec, points=prepared.spec.automatic_points())
        prepared = replace(prepared, spec=spec)
        isolation: Isolation = "none" if chosen.trust_submissions else "landlock"
        rules = policy(prepared.assignment, isolation, *self.folders.private())
        self.setup = JudgeSetup(prepared, rules, chosen.reveal)
        self.rows = AssignmentRows(converter, name)
        for part in prepared.spec.points:
            cell = self.rows.cells.get(test_id(part))
            if not cell or cell.points is None or cell.solution or cell.cell_type != "code":
                self.close()
                raise UserError(
                    f"The gradebook has no test cell for {part}. Run `autograder release` "
                    "again, and then `nbgrader generate_assignment --force`."
                )

    def close(self) -> None:
        self.rows.close()

    def _assignment(self, name: str) -> Assignment:
        where, root = self.settings.course, self.folders.root
        try:
            return courses.find(root / where if where else courses.BUNDLED).assignment(name)
        except UserError as error:
            hint = f"If the course has moved, correct its path in {root / settings.FILE}."
            raise UserError(f"{error}\n{hint}") from None

    @cached_property
    def _common(self) -> tuple[ReleasedNotebook, frozenset[str], str]:
        """What every task holds: the notebook as released, its other files, and their digest."""
        texts: dict[bool, set[str]] = {False: set(), True: set()}
        # The released notebook adds the course's header and footer.
        for step in ("source", "release"):
            with suppress(FileNotFoundError, Refused):
                data = (self.folders.of(step) / self.folders.notebook).read_bytes()
                for kind, text, _metadata in notebooks.all_cells(data):
                    texts[kind == "code"].add(text)
        released = ReleasedNotebook(
            self.rows.cells, frozenset(texts[False]), frozenset(texts[True])
        )
        basis = digest(self.setup.fingerprint, repr(sorted(released.cells.items())))
        return released, self.folders.supplied(), basis

    def task(self, student: str) -> NotebookTask:
        released, supplied, basis = self._common
        bad_timestamp = not self._timestamp(student)[1]
        return NotebookTask(
            student=student,
            source=submission_at(self.folders.of("submitted", student)),
            basis=digest(basis, str(bad_timestamp)),
            released=released,
            supplied=supplied,
            bad_timestamp=bad_timestamp,
        )

    def _timestamp(self, student: str) -> tuple[datetime | None, bool]:
        """When it was handed in, if that is said; and whether what is said is a date."""
        try:
            return lateness.handed_in_at(self.folders.of("submitted", student)), True
        except ValueError:
            return None, False

    def record(self, student: str) -> GradingRecord | None:
        """What an earlier run stored in autograded/."""
        return autograded.record_in(self.folders.of("autograded", student) / self.folders.notebook)

    def enter(self, records: Sequence[GradingRecord], regraded: bool = True) -> None:
        """Writes scores to the gradebook. It must be done before the files are replaced."""
        batch = []
        for record in records:
            student = record.result.student
            old = self.record(student) if regraded else record
            changed = not old or old.upload != record.upload
            batch.append(GradedSubmission(record, self._timestamp(student)[0], changed))
        self.rows.enter(batch)

    def exchange_files(self, student: str) -> dict[str, bytes]:
        """The timestamp and the secret, which must lie beside the notebook and the page."""
        # Unguessable, since it names the page in the exchange; and the same on every run.
        spare_secret = digest(self._seed, self.folders.assignment, student)
        return self.folders.exchange_files(student, spare_secret)

    @cached_property
    def _seed(self) -> str:
        return courses.secret_seed(self.setup.prepared.assignment.state)

    def pages(self, records: Sequence[GradingRecord]) -> Iterator[tuple[str, bytes]]:
        """Renders each student's feedback, with the gradebook as it stands."""
        entries = self.rows.entries([record.result.student for record in records])
        prepared, reveal = self.setup.prepared, self.settings.reveal
        for record in records:
            if (student := record.result.student) not in entries:
                raise UserError(f"The gradebook has no submission by {student}. Grade it again.")
            page = feedback.page(prepared, record, self.rows.cells, entries[student], reveal)
            yield student, page.encode(errors="replace")

    def page_names(self, student: str) -> list[str]:
        """Names the student's page, so that the course's exchange delivers it or passes it by."""
        folder, name = self.folders.of("submitted", student), self.folders.assignment
        if (folder / self.folders.notebook).exists():
            return [f"{name}.html"]
        if not self._has_stock_exchange:
            # Such a plug-in may stop for the whole class at a page that matches no notebook.
            return [f"{name}.htm"]
        # `fetch_feedback` asks for a page by the name that the student gave the notebook.
        stems = sorted(path.stem for path in folder.glob("[!.]*.ipynb") if path.stem.isprintable())
        return [f"{stem}.html" for stem in (name, *stems[:1])]

    @cached_property
    def _has_stock_exchange(self) -> bool:
        releaser = ExchangeFactory(parent=self._converter).release_feedback
        return issubclass(releaser, default.ExchangeReleaseFeedback)
