"""Grades one submitted folder, by either route. It needs neither nbgrader nor the gradebook."""

from msgspec import Struct
from msgspec.structs import replace

from autograder.evaluation.judge import Judge
from autograder.gradebooks.nbgrader import autograded, handed_in
from autograder.gradebooks.nbgrader.autograded import GradingRecord
from autograder.gradebooks.nbgrader.layout import ReleasedNotebook, test_id
from autograder.grading.student import KeptWork, Task, loaded
from autograder.intake.reading import Work
from autograder.intake.uploads import Upload
from autograder.language import phrase, speaking
from autograder.results import scoring
from autograder.results.model import Result
from autograder.storage import digest


class GradedNotebook(Struct, frozen=True):
    """One student's notebook for autograded/, and the record that it holds."""

    record: GradingRecord
    notebook: bytes

    @property
    def result(self) -> Result:
        return self.record.result


class NotebookTask(Task[GradedNotebook], frozen=True, kw_only=True):
    """Scores one student by the gradebook's points, and makes the notebook for formgrader."""

    released: ReleasedNotebook
    # The files in a submission that are not the student's work.
    supplied: frozenset[str]
    bad_timestamp: bool = False

    def load(self) -> Upload:
        upload = loaded(self.source)
        assert isinstance(upload, Upload)
        own = tuple(file for file in upload.files if file.path not in self.supplied)
        return Upload(own, digest(*(x for f in own for x in (f.path, f.data, str(f.flaw)))))

    def outcome(
        self, judge: Judge, result: Result, work: Work, upload: Upload | KeptWork
    ) -> GradedNotebook:
        assert isinstance(upload, Upload)
        result = _weighted(result, self.released)
        with speaking(judge.spec.catalogue):
            if self.bad_timestamp:
                cause = phrase(
                    "timestamp.txt holds no date, so it is not known when this was handed in."
                )
                unscored = judge.unscored(self.student, "unreadable", cause)
                result = replace(unscored, fingerprint=result.fingerprint)
            main = f"{judge.spec.name}.ipynb"
            cells = handed_in.cells(upload, work.sources, self.released, main)
            answers = handed_in.answers(cells, self.released, len(upload.files) > 1)
            record = GradingRecord(result, work.sources, answers, upload.digest, judge.reveal)
            return GradedNotebook(record, autograded.notebook(record, cells, self.released))


def _weighted(result: Result, released: ReleasedNotebook) -> Result:
    """Scales each part to the gradebook's points, where an instructor has changed them."""
    parts = dict(result.parts)
    for name, part in result.parts.items():
        most = released.cells[test_id(name)].points or 0.0
        if most != part.max_score:
            score = round(most * part.score / (part.max_score or 1), 6)
            parts[name] = replace(part, score=min(score, most), max_score=most)
    if parts == result.parts:
        return result
    most = sum(part.max_score for part in parts.values())
    return replace(result, parts=parts, score=scoring.total(parts), max_score=most)
