"""A part that is earned only when the parts that it joins work together, as handed in."""

from autograder.evaluation.parts.checked import CheckedPart
from autograder.evaluation.parts.defined import DefinedPart
from autograder.evaluation.run import SubmissionRun, Way
from autograder.results.model import PartResult
from autograder.sandbox.wire import Choice


class JointPart(CheckedPart):
    """A function keeps its points on top of a wrong helper, which may still spoil the whole."""

    def _joined(self) -> list[DefinedPart]:
        parts = (self.others[name] for name in self.context.spec.manifest.parts[self.name].joins)
        return [part for part in parts if isinstance(part, DefinedPart)]

    def _choice(self, run: SubmissionRun) -> Choice:
        """The definitions that counted."""
        choices = [best.way.choice for best in run.best.values() if best]
        readings = tuple((name, run.position(name)) for name in run.best if run.position(name))
        return Choice(
            readings, tuple(dict.fromkeys(n for choice in choices for n in choice.shared))
        )

    def start(self, run: SubmissionRun) -> None:
        if all(part.may_work(run) for part in self._joined()):
            self.attempt(run, Way(self._choice(run)))

    def result(self, run: SubmissionRun) -> PartResult:
        joined = self._joined()
        causes = [part.name for part in joined if not part.works(run)]
        causes = causes or [name for part in joined for name in run.stopped(run.uses(part.name))]
        if not causes:
            attempt = self.attempt(run, Way(self._choice(run)))
            used = {name for part in joined for name in run.uses(part.name)}
            brought = self.supply(used & set(self.context.spec.manifest.brought))
            if brought and not attempt.flawless:
                attempt = max(
                    self.attempt(run, Way(self._choice(run), brought)), attempt, key=self.score
                )
            causes = [name for part in joined for name in part.faulty_helpers(run)]
            if attempt.passes("core") or not causes:
                return self.judged(run, attempt)
        return self.with_checks(self.blocked(dict.fromkeys(causes)))
