"""Grades one submitted folder, by either route. It needs neither nbgrader nor the gradebook."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from autograder.evaluation.judge import Judge
from autograder.gradebooks.nbgrader import autograded, handed_in
from autograder.gradebooks.nbgrader.autograded import Record
from autograder.gradebooks.nbgrader.layout import Layout, test_id
from autograder.grading.student import judged
from autograder.intake.roster import submission_at
from autograder.intake.uploads import Upload, fetch
from autograder.language import _, speaking
from autograder.results import scoring
from autograder.results.model import Result
from autograder.storage import digest


class Job(Struct, frozen=True):
    student: str
    submitted: str
    autograded: str
    layout: Layout
    supplied: frozenset[str]
    # Covers the assignment, the engine and the options.
    basis: str
    bad_timestamp: bool = False


class Marked(Struct, frozen=True):
    record: Record
    notebook: bytes
    reused: bool
    # Whether a person's marks may have been given to other work than this.
    changed: bool


def mark(judge: Judge, job: Job) -> Marked:
    upload = _own_files(job)
    fingerprint = digest(job.basis, upload.digest, str(job.bad_timestamp))
    old = autograded.record_in(Path(job.autograded))
    reused = False
    if old and old.result.fingerprint == fingerprint and old.result.status != "grader_error":
        result, sources, reused = old.result, old.sources, True
    else:
        result, work = judged(judge, job.student, upload)
        result, sources = _weighted(result, job.layout), work.sources
    with speaking(judge.spec.catalogue):
        if job.bad_timestamp:
            cause = _("timestamp.txt holds no date, so it is not known when this was handed in.")
            result = judge.unscored(job.student, "unreadable", cause)
        result = replace(result, fingerprint=fingerprint)
        pieces = handed_in.pieces(upload, sources, job.layout, Path(job.autograded).name)
        answers = handed_in.answers(pieces, job.layout)
        record = Record(result, sources, answers, upload.digest, judge.reveal)
        notebook = autograded.notebook(record, pieces, job.layout)
    return Marked(record, notebook, reused, changed=not old or old.upload != upload.digest)


def _own_files(job: Job) -> Upload:
    files = fetch(submission_at(Path(job.submitted))).files
    own = tuple(file for file in files if file.path not in job.supplied)
    return Upload(own, digest(*(x for f in own for x in (f.path, f.data, str(f.flaw)))))


def _weighted(result: Result, layout: Layout) -> Result:
    """The gradebook's points count, where an instructor has changed a test cell's."""
    parts = dict(result.parts)
    for name, part in result.parts.items():
        most = layout.slots[test_id(name)].points or 0.0
        if most != part.max_score:
            score = round(most * part.score / (part.max_score or 1), 6)
            parts[name] = replace(part, score=min(score, most), max_score=most)
    if parts == result.parts:
        return result
    most = sum(part.max_score for part in parts.values())
    return replace(result, parts=parts, score=scoring.total(parts), max_score=most)
