"""One student of a results folder: the judge's result, the staff's adjustments, and the page."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from autograder.evaluation.judge import Judge
from autograder.evaluation.parts import quiz
from autograder.evaluation.parts.written import answer_in
from autograder.grading.student import KeptWork, Task
from autograder.intake.reading import Work
from autograder.intake.uploads import Upload
from autograder.quiz.accepting import widened
from autograder.reports import feedback
from autograder.results import marks, scoring
from autograder.results.model import Override, Result, WrittenAnswer
from autograder.spec.compiled import Key, PublicSpec
from autograder.storage import digest


class JudgedWork(KeptWork, frozen=True, kw_only=True):
    """Work with its result before any adjustment, so that an adjustment need run no code."""

    judged: Result


class GradedPage(Struct, frozen=True):
    """What a results folder stores for one student."""

    result: Result
    page: bytes
    work: JudgedWork


class PageTask(Task[GradedPage], frozen=True, kw_only=True):
    """Applies the staff's adjustments to one student's result, and renders the feedback."""

    # A digest of all that the judge's result depends on, apart from the upload.
    judging: str
    overrides: dict[str, Override]
    entries: dict[str, marks.Entry]
    accepted: dict[str, tuple[str, ...]]

    def outcome(
        self, judge: Judge, result: Result, work: Work, upload: Upload | KeptWork
    ) -> GradedPage:
        spec = judge.spec
        written = {
            name: WrittenAnswer(
                answer_in(work.sources, name, spec) or "", spec.points.get(name, 0.0)
            )
            for name in spec.written
        }
        judged = replace(result, written=written, fingerprint=digest(self.judging, upload.digest))
        kept = JudgedWork(upload.digest, work, self.identity, judged=judged)
        return self.page(kept, spec, widened(judge.keys, self.accepted), judge.reveal)

    def can_reuse(self, kept: JudgedWork) -> bool:
        """Whether the judge would give this result again."""
        same = kept.judged.fingerprint == digest(self.judging, kept.digest)
        return same and kept.identity == self.identity and kept.judged.status != "grader_error"

    def adjusted(self, kept: JudgedWork, spec: PublicSpec, keys: Mapping[str, Key]) -> Result:
        """The final result. `keys` include the accepted answers."""
        result = quiz.with_accepted(kept.judged, spec.questions, keys)
        result = scoring.overridden(result, self.overrides, spec.automatic_points())
        return replace(marks.applied(result, self.entries), fingerprint=self.fingerprint(kept))

    def page(
        self, kept: JudgedWork, spec: PublicSpec, keys: Mapping[str, Key], reveal: bool
    ) -> GradedPage:
        """The final result, with its feedback."""
        result = self.adjusted(kept, spec, keys)
        page = feedback.render(result, kept.work.sources, spec, keys if reveal else None)
        return GradedPage(result, page.encode(errors="replace"), kept)
