"""Grades one student, on whichever machine that happens."""

from typing import Generic

from msgspec import Struct
from msgspec.structs import replace

from autograder.evaluation.judge import Judge
from autograder.grading.roles import Out
from autograder.intake.reading import Work, read
from autograder.intake.submissions import Submission
from autograder.intake.uploads import Upload, fetch
from autograder.results.identity import Identity
from autograder.results.model import Result
from autograder.storage import digest


class KeptWork(Struct, frozen=True):
    """What was read from an upload. It can be graded again once the upload is gone."""

    digest: str
    work: Work
    identity: Identity | None = None


class Task(Struct, Generic[Out], frozen=True, kw_only=True):
    """One student to grade. It travels to a worker, and each destination has a subclass."""

    student: str
    identity: Identity | None = None
    source: Submission | Upload | KeptWork
    # A digest of all that the outcome depends on, apart from the upload.
    basis: str

    def load(self) -> Upload | KeptWork:
        """Reads the student's files, unless the task carries them."""
        return loaded(self.source)

    def fingerprint(self, upload: Upload | KeptWork) -> str:
        """A stored result with this fingerprint need not be worked out again."""
        return digest(self.basis, upload.digest, repr(self.identity))

    def present_fingerprint(self) -> str:
        return self.fingerprint(self.load())

    def errand(self, remote: bool) -> "Task[Out]":
        return replace(self, source=self.load()) if remote else self

    def size(self) -> int:
        files = self.source.files if isinstance(self.source, Upload) else ()
        return sum(len(file.data) for file in files)

    def run(self, judge: Judge) -> Out:
        return grade(judge, self)

    def outcome(self, judge: Judge, result: Result, work: Work, upload: Upload | KeptWork) -> Out:
        """Makes what the destination stores. It runs on the worker, so it may take its time."""
        raise NotImplementedError


def loaded(source: Submission | Upload | KeptWork) -> Upload | KeptWork:
    """Reads a submission's files from where they lie."""
    return fetch(source) if isinstance(source, Submission) else source


def judged(judge: Judge, student: str, upload: Upload | KeptWork) -> tuple[Result, Work]:
    """Grades one upload, and gives the result with the code that was read."""
    work = read(upload) if isinstance(upload, Upload) else upload.work
    result = judge.result(student, work.sources, work.problems)
    if result.status == "grader_error":
        # A fork server that was killed has been replaced by now.
        result = judge.result(student, work.sources, work.problems)
    return result, work


def grade(judge: Judge, task: Task[Out]) -> Out:
    """Carries out one task."""
    upload = task.load()
    result, work = judged(judge, task.student, upload)
    result = replace(result, identity=task.identity, fingerprint=task.fingerprint(upload))
    return task.outcome(judge, result, work, upload)
