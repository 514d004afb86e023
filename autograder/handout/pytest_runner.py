"""One submission under pytest: the engine's verdict, and then, in a course, a live search."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pytest
from msgspec.structs import replace

from autograder.checks import wording
from autograder.checks.declare import Check
from autograder.checks.proxies import Ask, Solution
from autograder.errors import UserError
from autograder.evaluation.judge import Judge, described
from autograder.evaluation.replay import as_miss
from autograder.evaluation.run import functions_used
from autograder.handout import own_work
from autograder.language import _, speaking
from autograder.results.model import PartResult, Result
from autograder.sandbox.session import Session, Stop
from autograder.spec.manifest import QUIZ

# Each round draws anew as many examples as grading replays.
_ROUNDS = 5


class PytestRunner:
    def __init__(self, folder: Path, submission: Path | None) -> None:
        self._cleanup = ExitStack()
        self._ask_reference: Ask | None = None
        self._explained: dict[str, str] = {}
        try:
            self._judge, own = self._open(folder)
            self._cleanup.enter_context(self._judge.sandbox)
            self._path = submission or own
            self._result: Result = own_work.judge_own(self._judge, self._path)
        except UserError as error:
            self.close()
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)

    def _open(self, folder: Path) -> tuple[Judge, Path]:
        if not (folder / "assignment.toml").exists():
            from autograder.handout.home import open_handout

            return open_handout(folder.parent), folder.parent
        from autograder.course import course, prepare, samples

        assignment = course.find(folder.parent.parent).assignment(folder.name)
        reference = samples.Composer(assignment).trusted()
        self._ask_reference = lambda function, call: reference.run(function, [call])[0]
        return prepare.practice_judge(assignment), assignment.stub

    def close(self) -> None:
        self._cleanup.close()

    def _part(self, name: str) -> PartResult:
        if self._result.status != "graded":
            _fail(self._result.message)
        return self._result.parts[name]

    def run_quiz(self) -> None:
        if QUIZ not in self._judge.spec.points:
            pytest.skip("this assignment has no quiz")
        if (part := self._part(QUIZ)).status != "passed":
            _fail(part.message)

    def run(self, name: str, test: Callable[..., None]) -> None:
        [check] = [check for check in self._judge.checks if check.name == name]
        part = self._part(check.terms.part)
        with speaking(self._judge.spec.catalogue):
            if check.terms.tier == "note":
                if _(check.title) in part.notes:
                    pytest.skip(_(check.title))
                return
            [passed] = [result.passed for result in part.checks if result.name == name]
            if self._ask_reference and passed is not None:
                self._search(check, test, part, self._ask_reference)
            if not passed:
                first = self._explained.setdefault(check.terms.part, name)
                _fail(part.message if first == name else _("See {test}.").format(test=first))

    @cached_property
    def _session(self) -> Session:
        session = self._judge.open(own_work.read_own(self._path).sources)
        self._cleanup.callback(session.close)
        return session

    def _ask_student(self, function: str, call: bytes) -> bytes:
        self._session.renew_budgets()
        return self._session.run(function, [call])[0]

    def _search(self, check: Check, test: Any, part: PartResult, ask_reference: Ask) -> None:
        manifest = self._judge.spec.manifest
        student = Solution(
            manifest, self._ask_student, functions_used(manifest, self._session.survey)
        )
        fixtures = {"student": student, "reference": Solution(manifest, ask_reference, {})}
        try:
            with np.errstate(all="ignore"):
                for _round in range(_ROUNDS if check.drawn else 1):
                    test(**{name: fixtures[name] for name in check.fixtures})
            return
        except AssertionError as error:
            # Hypothesis runs its smallest failing example last.
            failure = described(as_miss(error, student), with_answer=True)
        except Stop as stop:
            failure = wording.stop_failure(stop, manifest.cpu_seconds)
        except Exception:
            if part.status == "passed":
                raise
            return
        call = self._judge.pasteable(self._session, student.last_call)
        hint = f"{part.mistake_title} {part.hint}".strip()
        _fail(wording.message(hint, replace(failure, check=check.title, call=call)))


def _fail(message: str) -> NoReturn:
    from autograder.text import visible

    raise pytest.fail.Exception(visible(message), pytrace=False) from None
