"""Grades one student of a plain assignment, before and after a worker runs their notebooks."""

import fnmatch
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from nbgrader.api import MissingEntry
from sqlalchemy.exc import OperationalError

from autograder.gradebooks.nbgrader import lateness
from autograder.gradebooks.nbgrader.folders import SECRET, TIMESTAMP, CourseFolders
from autograder.gradebooks.nbgrader.plain import files, mending, outputs, verdicts
from autograder.gradebooks.nbgrader.plain.execution import Executed, Execution
from autograder.gradebooks.nbgrader.plain.gradebook import SharedGradebook
from autograder.gradebooks.nbgrader.plain.records import Records
from autograder.gradebooks.nbgrader.plain.scoring import Scorer, Sheet
from autograder.gradebooks.nbgrader.plain.setup import PlainSetup
from autograder.reports.summary import named
from autograder.results.model import Result
from autograder.storage import digest
from autograder.text import clipped


@dataclass
class _Waiting:
    """A student whose notebooks are with a worker."""

    handed_in: files.HandedIn
    timestamp: datetime | None = None
    sheets: dict[str, Sheet] = field(default_factory=dict)


class PlainAssignment:
    """Both routes work through it. `converter` is nbgrader's `Autograde`."""

    def __init__(self, converter: Any, name: str, trusted: bool) -> None:
        self._coursedir = converter.coursedir
        self.folders = CourseFolders(converter.coursedir, name)
        self.gradebook = SharedGradebook(converter.coursedir, name)
        try:
            self.setup = PlainSetup(converter, self.folders, self.gradebook, trusted)
        except BaseException:
            self.close()
            raise
        self.records = Records(self.folders)
        self._waiting: dict[str, _Waiting] = {}

    def close(self) -> None:
        self.gradebook.close()

    def _handed_in(self, student: str) -> files.HandedIn:
        folder = self.folders.of("submitted", student)
        return files.handed_in(folder, self._coursedir, self.setup.supplied)

    def fingerprint(self, student: str, handed_in: files.HandedIn | None = None) -> str:
        """A digest of all that the student's scores depend on."""
        return digest(self.setup.fingerprint, (handed_in or self._handed_in(student)).digest())

    def errand(self, student: str, pattern: str = "*") -> Execution:
        """Reads and sanitises the notebooks whose names match. Nothing is written."""
        folder, handed_in = self.folders.of("submitted", student), self._handed_in(student)
        waiting = self._waiting[student] = _Waiting(handed_in)
        try:
            waiting.timestamp, problem = lateness.handed_in_at(folder), ""
        except ValueError:
            problem = f"{TIMESTAMP} holds no date, so it is not known when this was handed in"
        for name in fnmatch.filter(self.gradebook.notebooks, pattern):
            sheet = Sheet(name, self.setup.steps.resources(student, name, folder), problem=problem)
            waiting.sheets[name] = sheet
            if name in handed_in.notebooks:
                self._sanitise(sheet, handed_in)
            else:
                sheet.problem = problem or self._doubt_of_absence(handed_in)
        cells = {
            name: outputs.code_cells(sheet.notebook, self.setup.steps.execute)
            for name, sheet in waiting.sheets.items()
            if sheet.notebook and not sheet.problem
        }
        # As they were handed in: the sanitised ones hold the hidden tests.
        notebooks = {f"{name}.ipynb": data for name, data in handed_in.notebooks.items()}
        return Execution(student, cells, handed_in.files | notebooks)

    def _sanitise(self, sheet: Sheet, handed_in: files.HandedIn) -> None:
        try:
            notebook = mending.parsed(handed_in.notebooks[sheet.name])
            sheet.notebook, sheet.differing = self.setup.sanitised(
                notebook, sheet.name, sheet.resources
            )
        except OperationalError:
            raise
        # A damaged file can make nbformat or a preprocessor raise anything.
        except Exception as error:
            sheet.problem = f"it cannot be read ({_brief(error)})"
        if handed_in.omitted:
            sheet.doubt = outputs.Doubt(0, handed_in.omitted[0])

    def _doubt_of_absence(self, handed_in: files.HandedIn) -> str:
        """A notebook that is missing gets nbgrader's 0, unless it may be there after all."""
        source = self.folders.of("source")
        others = [
            f"{name}.ipynb" for name in handed_in.notebooks.keys() - self.gradebook.notebooks.keys()
        ]
        if others := sorted(name for name in others if not (source / name).exists()):
            return f"it is missing, but the submission holds {named(others)}"
        if handed_in.omitted:
            return f"it is missing, and {handed_in.omitted[0]}"
        return "" if handed_in.notebooks else "the submission holds no notebook"

    def enter(self, executed: Executed) -> Result:
        """Scores what was run, and writes the gradebook and the autograded folder."""
        student, book = executed.student, self.gradebook
        waiting = self._waiting.pop(student)
        handed_in, folder = waiting.handed_in, self.folders.of("autograded", student)
        # A notebook may not add one that gets feedback, or change how the exchange returns it.
        changes = {
            name: content
            for name, content in executed.changes.items()
            if not (top := name.partition("/")[0]).endswith(".ipynb")
            and top not in (TIMESTAMP, SECRET)
        }
        others = [folder / f"{name}.ipynb" for name in book.notebooks.keys() - waiting.sheets]
        changes |= {path.name: path.read_bytes() for path in others if path.exists()}
        files.replace_folder(folder, {**handed_in.files, **self.setup.supplied, **changes})
        scorer = Scorer(self.setup, book, student, self._graded_before(student, waiting))
        book.add_rows(student, waiting.timestamp)
        written = {}
        for name, sheet in waiting.sheets.items():
            sheet.resources["metadata"]["path"] = str(folder)
            sheet.problem = sheet.problem or (
                executed.fault and f"the grader failed: {executed.fault}"
            )
            try:
                scorer.score(sheet, executed.notebooks.get(name, []))
            except OperationalError:
                raise
            except Exception as error:
                sheet.notebook, sheet.problem = None, f"it cannot be scored ({_brief(error)})"
                scorer.score(sheet, [])
            if sheet.notebook:
                written[f"{name}.ipynb"] = mending.written(sheet.notebook)
        result = verdicts.result(
            student,
            book,
            list(waiting.sheets.values()),
            self.fingerprint(student, handed_in),
            bool(executed.fault),
        )
        book.commit()
        for name, content in written.items():
            (folder / name).write_bytes(content)
        if others:
            self.records.forget(student)
        else:
            self.records.write(result, handed_in.digest())
        return result

    def _graded_before(self, student: str, waiting: _Waiting) -> bool:
        """Whether this very work was. If stock nbgrader graded it, only its timestamp tells."""
        if old := self.records.read(student):
            return old.upload == waiting.handed_in.digest()
        with suppress(MissingEntry):
            before = self.gradebook.find_submission(self.gradebook.name, student).timestamp
            return bool(before and before == waiting.timestamp)
        return False


def _brief(error: Exception) -> str:
    return clipped(f"{type(error).__name__}: {' '.join(str(error).split())}", 150)
