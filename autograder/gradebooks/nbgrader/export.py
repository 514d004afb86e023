"""`nbgrader export`, with an empty score for work that is not wholly graded and marked."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from autograder.gradebooks.nbgrader import configuration, settings
from autograder.gradebooks.nbgrader.folders import CourseFolders
from autograder.gradebooks.nbgrader.lateness import LatePenalties, has_score
from autograder.reports.summary import named
from autograder.storage import TemporaryFolder

# nbgrader quotes nothing, so columns after the students' names are counted from the end.
_STUDENT, _RAW_SCORE, _SCORE = 3, -4, -2


class Export(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's own table. Rows of the course's other assignments stay as they are."""

    to: str

    def export(self, gradebook: Any) -> None:
        ours = settings.load(Path(self.parent.coursedir.root))
        chosen = set(map(str, self.assignment)) or set(ours)
        assignments = [a for a in gradebook.assignments if a.name in ours and a.name in chosen]
        self._update_penalties(gradebook, [a for a in assignments if not ours[a.name].plain])
        unscored = {a.name: sorted(self._unscored(a, ours[a.name].plain)) for a in assignments}
        if theirs := configuration.overruled("ExportApp", "plugin_class"):
            theirs(parent=self.parent).export(gradebook)
            effect = "Your own export plug-in may count what is missing as 0"
        else:
            self._write(gradebook, unscored)
            effect = "Their scores are left empty"
        for name, students in unscored.items():
            if students:
                text = "%s is not wholly graded and marked for: %s. %s."
                self.log.warning(text, name, named(students), effect)

    def _update_penalties(self, gradebook: Any, assignments: list[Any]) -> None:
        for assignment in assignments:
            penalties = LatePenalties(self.parent, assignment.duedate)
            for submission in assignment.submissions:
                for notebook in submission.notebooks:
                    penalties.follow_marks(notebook)
        gradebook.db.commit()

    def _unscored(self, assignment: Any, plain: bool) -> set[str]:
        """Those who handed something in, and lack a score for some cell.

        In a `plain` assignment, only test cells count: the rest is as nbgrader has it.
        """
        waived = set()
        for notebook in assignment.notebooks if plain else ():
            by_hand = {cell.name for cell in notebook.solution_cells + notebook.task_cells}
            graded = notebook.grade_cells + notebook.task_cells
            waived |= {cell.id for cell in graded if cell.name in by_hand}
        submissions = {each.student_id: each for each in assignment.submissions}
        done = {
            student
            for student, submission in submissions.items()
            if all(
                has_score(grade) or grade.cell_id in waived
                for each in submission.notebooks
                for grade in each.grades
            )
        }
        collected = CourseFolders(self.parent.coursedir, assignment.name).students()
        unscored = {*submissions, *collected} - done
        return unscored & set(map(str, self.student)) if self.student else unscored

    def _write(self, gradebook: Any, unscored: dict[str, list[str]]) -> None:
        target = Path(self.to or "grades.csv")
        with TemporaryFolder() as folder:
            stock = CsvExportPlugin(
                to=str(folder / "grades.csv"), student=self.student, assignment=self.assignment
            )
            # It would announce the temporary file.
            stock.log = logging.Logger(__name__, logging.WARNING)
            stock.export(gradebook)
            lines = Path(stock.to).read_text().split("\n")
        self.log.info("Exporting grades to %s", target)
        target.write_text("\n".join(_emptied(lines, unscored)))


def _emptied(lines: list[str], unscored: dict[str, list[str]]) -> Iterator[str]:
    for line in lines:
        cells = line.split(",")
        from_student = ",".join(cells[_STUDENT:])
        if any(from_student.startswith(f"{name},") for name in unscored.get(cells[0], ())):
            cells[_RAW_SCORE] = cells[_SCORE] = ""
        yield ",".join(cells)
