"""Draws a check's examples with Hypothesis."""

from collections.abc import Callable
from functools import partial
from typing import Any

import hypothesis
import platformdirs
from hypothesis.configuration import set_hypothesis_home_dir

from autograder.checks.declare import Check
from autograder.course.small_examples import have_long_lists, small_examples
from autograder.storage import digest
from autograder.values import codec

# Each example's encoded arguments, and whether it is pinned. Courses store this.
Drawn = list[tuple[bytes, bool]]


def with_each_example(check: Check, case: int, act: Callable[[dict[str, Any]], None]) -> None:
    """Has Hypothesis give its examples to `act`, in place of the check's body."""
    body, given = check.body, dict.fromkeys(check.fixtures) | check.cases[case]

    def instead(**arguments: Any) -> None:
        act({name: value for name, value in arguments.items() if name not in given})

    check.test.hypothesis.inner_test = instead
    # Hypothesis would otherwise keep its cache wherever the command was run.
    set_hypothesis_home_dir(platformdirs.user_cache_path("autograder") / "hypothesis")
    try:
        check.test(**given)
    finally:
        set_hypothesis_home_dir(None)
        check.test.hypothesis.inner_test = body


def draw(check: Check, seed: str, try_out: Callable[[bytes], None]) -> Drawn:
    """The pinned examples, then the drawn ones, smallest first. `try_out` runs the body."""
    if not check.drawn:
        return [(codec.encode({}), True)]
    seen: list[bytes] = []
    # Only running the body tells whether it rejects an example.
    selective = bool({"assume", "reject"} & set(check.body.__code__.co_names))

    def note_down(arguments: dict[str, Any]) -> None:
        encoded = codec.encode(arguments)
        if selective:
            try_out(encoded)
        seen.append(encoded)

    # By part, so that one part's inputs say nothing of another's answers.
    hypothesis.seed(int(digest(seed, check.terms.part), 16))(check.test)
    with_each_example(check, 0, note_down)
    count = len(getattr(check.test, "hypothesis_explicit_examples", ()))
    # The first that is drawn is the same under every seed.
    drawn = dict.fromkeys(seen[count + 1 :] or seen[count:])
    if have_long_lists(list(drawn)) and not selective:
        drawn = dict.fromkeys([*small_examples(partial(with_each_example, check, 0)), *drawn])
    return [(one, True) for one in seen[:count]] + [(o, False) for o in sorted(drawn, key=len)]
