"""Grades one student, wherever that happens."""

from msgspec import Struct
from msgspec.structs import replace

from autograder.evaluation.judge import Judge
from autograder.intake.reading import Work, read
from autograder.intake.submissions import Submission
from autograder.intake.uploads import Upload, fetch
from autograder.language import speaking
from autograder.reports import feedback
from autograder.results import scoring
from autograder.results.model import Override, Result
from autograder.storage import digest


class Job(Struct, frozen=True):
    submission: Submission
    overrides: dict[str, Override]
    # Covers the assignment, the engine and the options.
    basis: str
    # Sent along to a machine that does not share our disk.
    upload: Upload | None = None

    def fingerprint(self, upload: Upload) -> str:
        return digest(self.basis, upload.digest, repr((self.overrides, self.submission.identity)))


def judged(judge: Judge, student: str, upload: Upload) -> tuple[Result, Work]:
    with speaking(judge.spec.catalogue):
        work = read(upload)
    result = judge.result(student, work.sources, work.problems)
    if result.status == "grader_error":
        # A fork server that was killed has been replaced by now.
        result = judge.result(student, work.sources, work.problems)
    return result, work


def grade(judge: Judge, job: Job) -> tuple[Result, bytes]:
    """The result and the feedback page."""
    upload = job.upload or fetch(job.submission)
    result, work = judged(judge, job.submission.student, upload)
    result = replace(result, identity=job.submission.identity, fingerprint=job.fingerprint(upload))
    result = scoring.overridden(result, job.overrides, judge.spec.points)
    page = feedback.render(result, work.sources, judge.spec, judge.keys if judge.reveal else None)
    return result, page.encode(errors="replace")
