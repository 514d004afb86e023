"""From a submission's code to its result. Every interface comes through here."""

import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace as replace_field

from msgspec.structs import replace

from autograder.checks import wording
from autograder.checks.compare import UNSAID, CheckFailed
from autograder.checks.declare import Check, Tier
from autograder.diagnosis.diagnose import Diagnosis, Diagnostician
from autograder.evaluation.quiz_part import judge_quiz
from autograder.evaluation.replay import Replay, Verdict
from autograder.evaluation.run import Attempt, CheckFault, SubmissionRun
from autograder.language import _, speaking
from autograder.results import scoring
from autograder.results.model import (
    Answer,
    CheckResult,
    Failure,
    PartResult,
    PartStatus,
    Result,
    Status,
)
from autograder.sandbox import wire
from autograder.sandbox.launch import Sandbox, SandboxError
from autograder.sandbox.session import Session, Stop
from autograder.sources import Source
from autograder.spec.compiled import PublicSpec, Secrets
from autograder.spec.manifest import QUIZ

_MAX_NOTES = 5


class Judge:
    """`reveal` shows the answers to hidden inputs; `appeal` also prefers them to practice ones."""

    def __init__(
        self,
        spec: PublicSpec,
        checks: list[Check],
        sandbox: Sandbox,
        secrets: Secrets | None = None,
        reveal: bool = False,
        appeal: bool = False,
    ) -> None:
        self.spec, self.sandbox, self.checks = spec, sandbox, checks
        self.secrets = secrets
        self.keys = secrets.keys if secrets else {}
        self.reveal, self._appeal = reveal or appeal, appeal
        self._practice = self._grading = Replay(spec.manifest, checks, spec.practice)
        if secrets and secrets.grading:
            self._grading = Replay(spec.manifest, checks, secrets.grading)
        self._diagnostician = Diagnostician(spec)

    def open(self, sources: Sequence[Source]) -> Session:
        manifest = self.spec.manifest
        request = wire.Open(tuple(sources), manifest.spellings(), self.spec.name, manifest.plots())
        return Session(self.sandbox, request, manifest.cpu_seconds)

    def result(
        self,
        student: str,
        sources: Sequence[Source],
        problems: Sequence[str] = (),
        only: Collection[str] = (),
    ) -> Result:
        """`problems` are the files that could not be read. It never raises."""
        with speaking(self.spec.catalogue):
            try:
                return self._result(student, sources, problems, only or self.spec.points)
            except (Stop, wire.WireError):
                cause = _("The code is too large or too tangled to be read within the limits.")
                return self.unscored(student, "unreadable", cause)
            except CheckFault as fault:
                return self.unscored(student, "grader_error", f"A check is at fault: {fault}")
            except Exception as error:
                logging.getLogger(__name__).debug("fault while grading", exc_info=True)
                if isinstance(error, SandboxError):
                    self.sandbox.close()
                return self.unscored(student, "grader_error", f"{type(error).__name__}: {error}")

    def unscored(self, student: str, status: Status, cause: str) -> Result:
        return Result(
            student=student,
            status=status,
            score=None,
            max_score=sum(self.spec.points.values()),
            assignment=self.spec.name,
            message=cause,
        )

    def _result(
        self,
        student: str,
        sources: Sequence[Source],
        problems: Sequence[str],
        wanted: Collection[str],
    ) -> Result:
        if not sources:
            return self.unscored(student, "unreadable", " ".join(problems))
        session = self.open(sources)
        try:
            trial = SubmissionRun(self.spec.manifest, self._grading, session)
            trial.run(wanted)
            parts = {}
            answers: dict[str, Answer] = {}
            if QUIZ in wanted and (stopped := trial.stopped_under(QUIZ)):
                parts[QUIZ] = self._blocked(QUIZ, stopped)
            elif QUIZ in wanted:
                parts[QUIZ], answers = judge_quiz(self.spec, self.keys, session, sources)
            # The scores are settled. Nothing that happens from here on can change them.
            trial.run_notes()
            session.renew_budgets()
            parts |= {name: self._part(trial, name) for name in wanted if name != QUIZ}
        finally:
            session.close()
        parts = {name: parts[name] for name in self.spec.points if name in parts}
        if all(part.status in ("unattempted", "blocked") for part in parts.values()):
            # The work may well be in what could not be read.
            if problems:
                return self.unscored(student, "unreadable", " ".join(problems))
            if (
                not session.survey.definitions
                and not session.survey.others
                and session.survey.broken
            ):
                cause = wording.message("", wording.exception_failure(session.survey.broken[0]))
                cause = _("This is not Python code that can be read. {error}").format(error=cause)
                return self.unscored(student, "unreadable", cause)
        return Result(
            student=student,
            status="graded",
            score=scoring.total(parts),
            max_score=sum(part.max_score for part in parts.values()),
            parts=parts,
            assignment=self.spec.name,
            notes=(*problems, *_remarks(sources, session.survey, parts))[:_MAX_NOTES],
            answers=answers,
        )

    def _blocked(self, name: str, causes: Sequence[str]) -> PartResult:
        problem = _("This needs {names} to work first.").format(names=", ".join(causes))
        return PartResult(
            "blocked", 0.0, self.spec.points[name], message=problem, failure=Failure(problem)
        )

    def _part(self, trial: SubmissionRun, name: str) -> PartResult:
        attempt, definition = trial.attempts[name], trial.session.survey.definitions.get(name)
        passed = {verdict.check: not verdict.miss for verdict in attempt.verdicts}
        evidence = {verdict.check for verdict in attempt.verdicts if verdict.evidence}
        own = [c for c in self.checks if c.terms.part == name and c.terms.tier != "note"]
        marks = [
            scoring.CheckScore(
                c.terms.points, passed.get(c, False), c.terms.tier == "edge", c in evidence
            )
            for c in own
        ]
        score = 0.0 if attempt.blocked_by else scoring.part_score(self.spec.points[name], marks)
        untouched = attempt.undefined or (definition and not definition.attempted and not score)
        if untouched:
            part = self._unattempted(trial, name)
        elif attempt.blocked_by:
            part = self._blocked(name, attempt.blocked_by)
        elif all(mark.passed for mark in marks):
            part = PartResult("passed", score, self.spec.points[name])
        else:
            part = self._failed(trial, name, score)
        notes = [_(verdict.check.title) for verdict in attempt.failed("note")]
        if definition and not untouched and definition.place.function != name:
            text = _("Graded your {name}, at {where}.")
            place = definition.place
            notes.insert(0, text.format(name=place.function, where=wording.where(place)))
        ran = {} if untouched or attempt.blocked_by else passed
        return replace(
            part,
            definition=definition.place if definition else None,
            checks=tuple(CheckResult(c.name, _(c.title), c.terms.points, ran.get(c)) for c in own),
            notes=tuple(notes),
        )

    def _unattempted(self, trial: SubmissionRun, name: str) -> PartResult:
        if trial.attempts[name].undefined:
            problem = _("No function called {name} was found at the top level of your work.")
        else:
            problem = _("{name} is still to be written.")
        diagnosis = Diagnosis(self._diagnostician.misnamed(trial.session, name))
        failure = Failure(problem.format(name=name))
        return self._explained("unattempted", name, 0.0, failure, diagnosis)

    def _failed(self, trial: SubmissionRun, name: str, score: float) -> PartResult:
        attempt = trial.attempts[name]
        tier: Tier = "edge" if attempt.sound else "core"
        if stop := attempt.stops.get(tier):
            failure = wording.stop_failure(stop, trial.session.seconds)
            failure = replace(failure, call=self.pasteable(trial.session, stop.call))
            return self._explained(wording.stop_status(stop), name, score, failure, Diagnosis())
        verdict, in_the_open = self._counterexample(trial, name, attempt, tier)
        miss = verdict.miss
        assert miss
        diagnosis = Diagnosis()
        if mistake := verdict.check.terms.mistake:
            diagnosis = Diagnosis(self._diagnostician.known(mistake))
        elif name in self.spec.manifest.functions:
            diagnosis = self._diagnostician.diagnose(trial.session, name, miss)
        if not diagnosis.named and not diagnosis.behaviour:
            kind = miss.raised.type if miss.raised else "wrong"
            diagnosis = replace_field(diagnosis, behaviour=f"{verdict.check.name}:{kind}")
        failure = described(miss, in_the_open or self.reveal)
        # A function that could not be defined was never called.
        if not (miss.raised and miss.raised.cause and not miss.raised.traceback):
            call = self.pasteable(trial.session, miss.call)
            failure = replace(failure, check=_(verdict.check.title), call=call)
        status: PartStatus = "error" if miss.raised and tier == "core" else "failed"
        return self._explained(status, name, score, failure, diagnosis)

    def _counterexample(
        self, trial: SubmissionRun, name: str, attempt: Attempt, tier: Tier
    ) -> tuple[Verdict, bool]:
        """The failure to show, and whether its input is a practice one."""
        first = attempt.failed(tier)[0]
        if self._grading is self._practice:
            return first, True
        if not self._appeal:
            with suppress(Stop):
                if at_home := self._practice.first_failure(trial.session, name, tier, trial.uses):
                    return at_home, True
        return first, False

    def pasteable(self, session: Session, call: bytes) -> str:
        if not call:
            return ""
        name = wire.decode(call, wire.Call).name
        definition = session.survey.definitions.get(name)
        called = definition.place.function if definition else name
        return wording.pasteable(call, called, self.spec.parameters[name])

    def _explained(
        self, status: PartStatus, name: str, score: float, failure: Failure, diagnosis: Diagnosis
    ) -> PartResult:
        found = diagnosis.named
        return PartResult(
            status,
            score,
            self.spec.points[name],
            mistake=found.mistake if found else None,
            message=wording.message(f"{found.title} {found.hint}" if found else "", failure),
            mistake_title=found.title if found else "",
            hint=found.hint if found else "",
            failure=failure,
            behaviour=diagnosis.behaviour,
            curve=diagnosis.curve,
        )


def described(miss: CheckFailed, with_answer: bool) -> Failure:
    if miss.raised:
        return wording.exception_failure(miss.raised)
    got = wording.shown(miss.got)
    if miss.expected is UNSAID:
        return Failure(miss.problem, got=got)
    if not with_answer:
        withheld = _("This is a grading input, so its answer is not shown yet.")
        return Failure(f"{miss.problem} {withheld}", got=got)
    problem = f"{miss.problem} {wording.first_difference(miss.got, miss.expected)}".strip()
    return Failure(problem, expected=wording.shown(miss.expected), got=got)


def _remarks(
    sources: Sequence[Source], survey: wire.Survey, parts: dict[str, PartResult]
) -> list[str]:
    remarks = []
    worked = [part for part in parts.values() if part.status != "unattempted"]
    files = dict.fromkeys(part.definition.file for part in worked if part.definition)
    if len(sources) > 1 and files:
        remarks.append(_("Graded the work in {files}.").format(files=", ".join(files)))
    told = {place for part in worked if part.failure for place in part.failure.traceback}
    for error in survey.broken:
        for place in set(error.traceback[:1]) - told:
            text = _("Skipped code that Python cannot read, at {where}: {error}")
            remarks.append(text.format(where=wording.where(place), error=error.text))
    return remarks
