"""One submission under pytest: each check gets the verdict that the engine gives it."""

from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path
from typing import NoReturn

import pytest

from autograder.checks.declare import Check
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.evaluation.run import SubmissionRun
from autograder.handout import own_work
from autograder.handout.home import open_handout
from autograder.language import _, speaking
from autograder.results.model import PartResult
from autograder.results.wording import in_language
from autograder.sandbox.session import Stop
from autograder.sandbox.wire import Choice
from autograder.text import visible


class PytestRunner:
    """For the checks in a handout's `folder`."""

    def __init__(self, folder: Path, submission: Path | None) -> None:
        self.cleanup = ExitStack()
        # For each part, the test that has said what is wrong with it.
        self._explained: dict[str, str] = {}
        try:
            self.judge, own = self.open(folder)
            self.cleanup.enter_context(self.judge.sandbox)
            self.path = submission or own
            with speaking(self.judge.spec.catalogue):
                self._result = in_language(own_work.judge_own(self.judge, self.path))
        except UserError as error:
            self.cleanup.close()
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)

    def open(self, folder: Path) -> tuple[Judge, Path]:
        """The judge, and the work that is checked unless other work is named."""
        return open_handout(folder.parent), folder.parent

    def search(self, check: Check, case: int, part: PartResult) -> None:
        """Looks for further failing inputs, where there is a reference to ask."""

    def _part(self, name: str) -> PartResult:
        if self._result.status != "graded":
            fail(self._result.message)
        return self._result.parts[name]

    def run_part(self, name: str) -> None:
        """For a part that may have no check here, such as the quiz."""
        if name not in self.judge.parts:
            pytest.skip(f"this assignment has no {name}")
        if (part := self._part(name)).status != "passed":
            fail(part.message)

    def run(self, name: str, case: int) -> None:
        """For one check, or one of its `parametrize` cases."""
        with speaking(self.judge.spec.catalogue):
            check = next((check for check in self.judge.checks if check.name == name), None)
            if check is None:
                pytest.skip(_("This is checked only in grading."))
            part = self._part(check.terms.part)
            if check.terms.tier == "note":
                if _(check.title) in part.notes:
                    pytest.skip(_(check.title))
                return
            [passed] = [result.passed for result in part.checks if result.name == name]
            if passed is not None:
                self.search(check, case, part)
            if passed is None or (not passed and self._case_fails(check, case)):
                first = self._explained.setdefault(check.terms.part, name)
                fail(part.message if first == name else _("See {test}.").format(test=first))

    def _case_fails(self, check: Check, case: int) -> bool:
        """A check may fail only after other calls, and then no case can be let off."""
        if len(check.cases) == 1:
            return True
        with closing(self.judge.open(own_work.read_own(self.path).sources)) as run, suppress(Stop):

            def fails(only: int) -> bool:
                session = run.session()
                session.renew(check.name)
                session.choose(check.name, chosen(run, self._part(check.terms.part)))
                return bool(self.judge.replay.run(session, check.name, (check,), only)[0].failed)

            return fails(case) or not any(map(fails, range(len(check.cases))))
        return True


def chosen(run: SubmissionRun, part: PartResult) -> Choice:
    """The definition that the part's result is about."""
    found = (
        (name, position)
        for name, readings in run.survey.readings.items()
        for position, reading in enumerate(readings)
        if reading.place == part.definition
    )
    return Choice(tuple(islice(found, 1)))


def fail(message: str) -> NoReturn:
    """Fails the test, with no traceback."""
    raise pytest.fail.Exception(visible(message, "?"), pytrace=False) from None
