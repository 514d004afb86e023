"""A part that is earned only when the parts that it joins work together, as handed in."""

from autograder.evaluation.parts.checked import CheckedPart
from autograder.evaluation.parts.defined import DefinedPart
from autograder.evaluation.run import AS_HANDED_IN, SubmissionRun
from autograder.results.model import PartResult


class JointPart(CheckedPart):
    """A function keeps its points on top of a wrong helper, which may still spoil the whole."""

    def _joined(self) -> list[DefinedPart]:
        parts = (self.others[name] for name in self.context.spec.manifest.parts[self.name].joins)
        return [part for part in parts if isinstance(part, DefinedPart)]

    def start(self, run: SubmissionRun) -> None:
        if all(part.may_work(run) for part in self._joined()):
            self.attempt(run, AS_HANDED_IN)

    def result(self, run: SubmissionRun) -> PartResult:
        joined = self._joined()
        causes = [part.name for part in joined if not part.works(run)]
        causes = causes or [name for part in joined for name in run.stopped_under(part.name)]
        if not causes:
            attempt = self.attempt(run, AS_HANDED_IN)
            used = {name for part in joined for name in run.uses(part.name)}
            brought = self.supply(used & set(self.context.spec.manifest.brought))
            if brought and not attempt.flawless:
                attempt = max(self.attempt(run, brought), attempt, key=self.score)
            causes = [name for part in joined for name in part.faulty_helpers(run)]
            if attempt.passes("core") or not causes:
                return self.judged(run, attempt)
        return self.with_checks(self.blocked(dict.fromkeys(causes)))
