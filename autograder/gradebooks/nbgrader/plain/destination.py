"""A plain assignment as the destination of a run of our own command."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbgrader.converters import Autograde

from autograder.errors import UserError
from autograder.gradebooks.nbgrader import configuration, enrolment, settings
from autograder.gradebooks.nbgrader.folders import write_all
from autograder.gradebooks.nbgrader.lateness import LatePenalties
from autograder.gradebooks.nbgrader.plain import verdicts
from autograder.gradebooks.nbgrader.plain.assignment import PlainAssignment
from autograder.gradebooks.nbgrader.plain.execution import Executed, Execution
from autograder.reports import classroom
from autograder.reports.summary import Summary
from autograder.results.model import Result


@dataclass(frozen=True)
class _Job:
    student: str
    assignment: PlainAssignment
    before: Callable[[str], None]

    def present_fingerprint(self) -> str:
        return self.assignment.fingerprint(self.student)

    def errand(self, remote: bool) -> Execution:
        self.before(self.student)
        return self.assignment.errand(self.student)


class PlainRun:
    """Does the work of `nbgrader autograde`, and writes the class report."""

    batch_size = 1

    def __init__(self, app: Any, name: str, trusted: bool) -> None:
        self._converter, self._trusted = Autograde(coursedir=app.coursedir, parent=app), trusted
        self._assignment = PlainAssignment(self._converter, name, trusted)
        self._folders, self._gradebook = self._assignment.folders, self._assignment.gradebook
        self.setup = self._assignment.setup
        self._in_gradebook = self._gradebook.submitters()
        self._skipped: list[str] = []
        self._notes: list[str] = []
        # The course's hooks are told of it.
        app.coursedir.assignment_id = name

    def close(self) -> None:
        self._assignment.close()

    def tasks(self) -> list[_Job]:
        found, self._skipped = enrolment.to_grade(
            self._converter, self._folders, self._gradebook.enrolled()
        )
        empty = [each for each in found if not os.listdir(self._folders.of("submitted", each))]
        self._skipped += [f"{student}: the folder is empty" for student in empty]
        return [_Job(each, self._assignment, self._before) for each in found if each not in empty]

    def stored(self, student: str) -> Result | None:
        return self._assignment.records.standing(student) if student in self._in_gradebook else None

    def begin(self, unchanged: Sequence[str]) -> None:
        book = self._gradebook
        if not configuration.in_force(self._converter.config):
            try:
                configuration.install(Path.cwd())
            except OSError as error:
                raise UserError(f"Formgrader's plug-in cannot be set up: {error}") from None
            self._notes.append(
                f"A block was added to {configuration.FILE}. Restart formgrader, and its buttons "
                "will confine this assignment too."
            )
        chosen = settings.Settings(plain=True, trust_submissions=self._trusted)
        settings.save(self._folders.root, book.name, chosen)
        # Their due date, extension or marks may have changed, though their work has not.
        penalties = LatePenalties(self._converter, book.find_assignment(book.name).duedate)
        for student in unchanged:
            for notebook in book.find_submission(book.name, student).notebooks:
                if (self._folders.of("autograded", student) / f"{notebook.name}.ipynb").exists():
                    penalties.assign(notebook)
        book.commit()

    def _before(self, student: str) -> None:
        self._turn_to(student)
        self._converter.run_pre_convert_hook()

    def _turn_to(self, student: str) -> None:
        notebooks = self._folders.of("submitted", student).glob("[!.]*.ipynb")
        self._converter.notebooks = sorted(map(str, notebooks))

    def save(self, outcomes: Sequence[Executed]) -> list[Result]:
        results = []
        for executed in outcomes:
            results.append(self._assignment.enter(executed))
            self._converter.set_permissions(self._gradebook.name, executed.student)
            self._turn_to(executed.student)
            self._converter.run_post_convert_hook()
        return results

    def finish(self, results: list[Result], reused: int) -> Summary:
        name, folder = self._gradebook.name, self._folders.reports()
        points = verdicts.points(self._gradebook)
        subject = classroom.Subject(name, points, list(points), self._link)
        report = classroom.render_for(subject, results, self._skipped)
        write_all(folder, {"report.html": report.encode(errors="replace")})
        written = (
            f"Wrote the gradebook, the autograded notebooks and {folder / 'report.html'}.\n"
            "The scores here are of the test cells alone, which a student's code can tamper with, "
            "as under nbgrader. It cannot tamper with autograder's own checks.\n"
            f"Next, mark the rest in formgrader, and run: nbgrader generate_feedback {name}"
        )
        root = self._folders.root
        return Summary(results, reused, root, self._skipped, warnings=self._notes, reading=written)

    def _link(self, student: str) -> str:
        """The student's feedback, which `generate_feedback` has yet to write."""
        page = self._folders.of("feedback", student)
        if len(names := list(self._gradebook.notebooks)) == 1:
            page /= f"{names[0]}.html"
        return quote(os.path.relpath(page, self._folders.reports()), errors="replace")
