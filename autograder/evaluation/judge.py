"""From a submission's code to its result. Every interface comes through here."""

import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing

from autograder.checks.declare import Check
from autograder.checks.failure import CheckFault
from autograder.diagnosis import failures
from autograder.evaluation.explain import Explainer
from autograder.evaluation.parts import Context, parts_of
from autograder.evaluation.replay import Replay
from autograder.evaluation.run import SubmissionRun
from autograder.evaluation.suspects import with_suspects
from autograder.language import N_, joined, phrase
from autograder.loading.survey import Survey
from autograder.results import scoring
from autograder.results.model import PartResult, Result, Status
from autograder.results.wording import stored, where
from autograder.sandbox import wire
from autograder.sandbox.launch import Sandbox, SandboxError
from autograder.sandbox.session import Stop
from autograder.sources import Source
from autograder.spec.compiled import PublicSpec, Secrets

_MAX_NOTES = 5


class Judge:
    """Judges one submission after another. Without `secrets`, it does so as at home.

    `reveal` shows the answers to hidden inputs; `appeal` also prefers them to practice ones.
    """

    def __init__(
        self,
        spec: PublicSpec,
        checks: list[Check],
        sandbox: Sandbox,
        secrets: Secrets | None = None,
        reveal: bool = False,
        appeal: bool = False,
    ) -> None:
        self.spec, self.sandbox, self.secrets = spec, sandbox, secrets
        self.checks = [c for c in checks if secrets or not spec.practice[c.name].secret]
        self.keys = secrets.keys if secrets else {}
        self.reveal = reveal or appeal
        self.replay = Replay(
            spec.manifest, secrets.grading if secrets and secrets.grading else spec.practice
        )
        self.explainer = Explainer(spec, self.checks, self.replay, self.reveal, appeal)
        self._context = Context(spec, secrets, self.checks, self.replay, self.explainer)
        self.parts = parts_of(self._context)

    def open(self, sources: Sequence[Source]) -> SubmissionRun:
        """Loads a submission. The caller closes the run."""
        helpers = self.secrets.helpers if self.secrets else {}
        return SubmissionRun(self.spec, self.sandbox, sources, helpers)

    def result(
        self,
        student: str,
        sources: Sequence[Source],
        problems: Sequence[str] = (),
        only: Collection[str] = (),
        suspects: bool = True,
    ) -> Result:
        """`problems` are the files that could not be read. It never raises.

        Without `suspects`, no time is spent on finding the lines to look at.
        """
        if not sources:
            return self.unscored(student, "unreadable", joined(" ", *problems))
        try:
            with closing(self.open(sources)) as run:
                return self._result(student, run, problems, only or self.parts, suspects)
        except (Stop, wire.WireError):
            cause = phrase("The code is too large or too tangled to be read within the limits.")
            return self.unscored(student, "unreadable", cause)
        except CheckFault as fault:
            return self.unscored(student, "grader_error", f"A check is at fault: {fault}")
        except Exception as error:
            logging.getLogger(__name__).debug("fault while grading", exc_info=True)
            if isinstance(error, SandboxError):
                self.sandbox.close()
            return self.unscored(student, "grader_error", f"{type(error).__name__}: {error}")

    def unscored(self, student: str, status: Status, cause: str) -> Result:
        """The result of work that could not be judged."""
        return stored(
            Result(
                student=student,
                status=status,
                score=None,
                max_score=sum(self.spec.points.values()),
                assignment=self.spec.name,
                message=cause,
            )
        )

    def _result(
        self,
        student: str,
        run: SubmissionRun,
        problems: Sequence[str],
        wanted: Collection[str],
        suspects: bool,
    ) -> Result:
        chosen = [part for name, part in self.parts.items() if name in wanted]
        for part in chosen:
            part.start(run)
        parts = {part.name: part.result(run) for part in chosen}
        if cause := _why_unreadable(parts, run.survey, problems):
            return self.unscored(student, "unreadable", cause)
        if suspects:
            # Edited code is run only now that every score is settled.
            parts |= dict(with_suspects(self._context, run, parts))
        return stored(
            Result(
                student=student,
                status="graded",
                score=scoring.total(parts),
                max_score=sum(part.max_score for part in parts.values()),
                parts=parts,
                assignment=self.spec.name,
                notes=(*problems, *_remarks(run, parts))[:_MAX_NOTES],
                answers=run.answers,
                quiz=run.quiz,
            )
        )


def _why_unreadable(
    parts: Mapping[str, PartResult], survey: Survey, problems: Sequence[str]
) -> str:
    """Where nothing was attempted, the work may well be in what could not be read."""
    if any(
        p.status not in ("unattempted", "blocked") and (p.failure or p.max_score or p.checks)
        for p in parts.values()
    ):
        return ""
    if problems:
        return joined(" ", *problems)
    if survey.definitions or survey.others or not survey.broken:
        return ""
    failure = failures.of_exception(survey.broken[0])
    places = (joined(": ", where(place), place.code) for place in failure.traceback)
    error = joined("\n", failure.error, *places)
    return phrase("This is not Python code that can be read. {error}", error=error)


def _remarks(run: SubmissionRun, parts: Mapping[str, PartResult]) -> list[str]:
    remarks: list[str] = []
    worked = [part for part in parts.values() if part.status != "unattempted"]
    files = dict.fromkeys(part.definition.file for part in worked if part.definition)
    if len(run.sources) > 1 and files:
        remarks.append(phrase("Graded the work in {files}.", files=", ".join(files)))
    told = {place for part in worked if part.failure for place in part.failure.traceback}
    skipped = [error for error in run.survey.broken if set(error.traceback[:1]) - told]
    if skipped:
        text = N_("Skipped code that Python cannot read, at {where}: {error}")
        if skipped[1:]:
            text = N_("Skipped code that Python cannot read, first at {where}: {error}")
        remarks.append(phrase(text, where=where(skipped[0].traceback[0]), error=skipped[0].text))
    return remarks
