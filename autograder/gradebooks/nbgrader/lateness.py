"""When work was handed in, and the late penalty that the course's own plug-in gives it."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from autograder.gradebooks.nbgrader.folders import TIMESTAMP

# nbgrader reads a lone "+0200" as 200 seconds. Joined to the time, it is read as two hours.
_SPACE_BEFORE_OFFSET = re.compile(r" +(?=[+-][0-9]{2}(?::?[0-9]{2})?$)")


def handed_in_at(folder: Path) -> datetime | None:
    """Reads a submission's timestamp as UTC. Raises ValueError if it has one that is no date."""
    if not (folder / TIMESTAMP).exists():
        return None
    try:
        text = (folder / TIMESTAMP).read_text("utf-8-sig").strip()
        time: datetime | None = parse_utc(_SPACE_BEFORE_OFFSET.sub("", text)) if text else None
    except (OSError, OverflowError) as error:
        raise ValueError(error) from error
    return time


def has_score(grade: Any) -> bool:
    """Whether a person or the checks have scored this cell."""
    return grade.manual_score is not None or grade.auto_score is not None


def total(notebook: Any) -> float:
    """`SubmittedNotebook.score`, without a query."""
    return float(
        sum(
            (g.auto_score if g.manual_score is None else g.manual_score) + (g.extra_credit or 0.0)
            for g in notebook.grades
            if has_score(g)
        )
    )


class LatePenalties:
    """Sets a SubmittedNotebook's penalty. `parent` brings the course's configuration."""

    def __init__(self, parent: Any, due: datetime | None) -> None:
        self._step, self._due = AssignLatePenalties(parent=parent), due
        self._step.init_plugin()

    def assign(self, notebook: Any) -> None:
        """Works the penalty out afresh, as nbgrader's AssignLatePenalties does."""
        if self._step.enabled:
            notebook.late_submission_penalty = self._penalty(notebook)

    def follow_marks(self, notebook: Any) -> None:
        """Brings the penalty up to date with the marks that people have given since."""
        # A command that was not told of the course's policy must not lift the penalty.
        if self._step.enabled and (penalty := self._penalty(notebook)) is not None:
            notebook.late_submission_penalty = penalty

    def _penalty(self, notebook: Any) -> float | None:
        submission = notebook.assignment
        if not self._due or not submission.timestamp:
            return None
        due = self._due + submission.extension if submission.extension else self._due
        if (seconds := (submission.timestamp - due).total_seconds()) <= 0:
            return None
        score, plugin = total(notebook), self._step.plugin_inst
        penalty = plugin.late_submission_penalty(submission.student_id, score, seconds)
        return None if penalty is None else float(max(0.0, min(penalty, score)))
