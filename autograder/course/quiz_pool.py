"""Turns quiz_pool.toml into the variants that a handout holds, and the keys that it does not."""

import itertools
import math
import string
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from autograder.checks.returns import as_data
from autograder.course.assignment import Assignment
from autograder.course.quiz_key import accepted_answer
from autograder.course.samples import Composer
from autograder.errors import AuthorError
from autograder.quiz.variants import ORIGINAL, hashed
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.spec.compiled import Key
from autograder.spec.manifest import QUIZ, QUIZ_NAMES, STUDENT_ID, Question, Scenario, Variant

MAX_VARIANTS = 500
# From this many scenarios on, a habit in where the right choice stands can be used to guess.
_ENOUGH_FOR_A_HABIT = 6


def questions(assignment: Assignment) -> dict[str, Question]:
    """The quiz, with the variants of each graded question if the assignment asks for them."""
    found = dict(assignment.questions)
    if not assignment.manifest.quiz_variants:
        return found
    graded = [name for name, question in found.items() if question.graded]
    if not graded or STUDENT_ID in found:
        cause = f"quiz_variants needs a graded question, and no question called {STUDENT_ID}"
        raise AuthorError(assignment.public / "quiz.toml", cause)
    for name in sorted(assignment.quiz_pool.keys() - graded):
        raise AuthorError(assignment.pool_file, f"{name} is not a graded question in quiz.toml")
    for name in graded:
        found[name] = replace(found[name], variants=_variants(assignment, name))
    return found


def _variants(assignment: Assignment, name: str) -> dict[str, Variant]:
    question = assignment.questions[name]
    found = {hashed(name, ORIGINAL): Variant(question.text, question.choices)}
    for label, scenario in assignment.quiz_pool.get(name, {}).items():
        if slip := _slip(question, label, scenario):
            raise AuthorError(assignment.pool_file, f"{name}.{label} {slip}")
        if len(found) + math.prod(map(len, scenario.numbers.values())) > MAX_VARIANTS:
            cause = f"{name} has over {MAX_VARIANTS} variants. Give it fewer `numbers`"
            raise AuthorError(assignment.pool_file, cause)
        for variant, numbers in _combinations(name, label, scenario).items():
            choices = scenario.choices or question.choices
            found[variant] = Variant(scenario.text, choices, _in_words(numbers))
    # The order in which they were written may say something about their answers.
    return dict(sorted(found.items()))


def _slip(question: Question, label: str, scenario: Scenario) -> str:
    """What is wrong with a scenario, if anything is."""
    if label == ORIGINAL:
        return "is the name of the scenario in quiz.toml. Choose another"
    if scenario.choices and len(scenario.choices) != len(question.choices):
        return f"needs {len(question.choices)} choices, as in quiz.toml"
    if bool(scenario.code) == (scenario.answer is not None):
        return "needs either `answer` or `code`"
    if not scenario.numbers:
        return "has `code`, so it needs `numbers`" if scenario.code else ""
    if not scenario.code or scenario.also_accept:
        return "has `numbers`, so `code` must give its answer, and `also_accept` cannot be used"
    for number, values in scenario.numbers.items():
        if number in ("answer", "template") or not number.isidentifier():
            return f"cannot have a number called {number}"
        if not values or not all(map(_is_numeric, values)):
            return f"needs a list of numbers, or of lists of numbers, for {number}"
    try:
        used, _explained = _fields(scenario.text), _fields(scenario.explanation)
    except ValueError:
        return "has a brace that holds no plain name. For a brace itself, write {{ or }}"
    if odd := used ^ scenario.numbers.keys():
        return f"needs {min(odd)} both in `numbers` and, in braces, in its text"
    return ""


def _is_numeric(value: Any) -> bool:
    return all(map(_is_numeric, value)) if isinstance(value, list) else type(value) in (int, float)


def _fields(text: str) -> set[str]:
    found = [field[1:] for field in string.Formatter().parse(text) if field[1] is not None]
    if any(not str(name).isidentifier() or form or kind for name, form, kind in found):
        raise ValueError(text)
    return {str(name) for name, _form, _kind in found}


def _combinations(name: str, label: str, scenario: Scenario) -> dict[str, dict[str, Any]]:
    """Each choice of numbers, by the id of its variant. Without numbers there is one."""
    names = sorted(scenario.numbers)
    return {
        hashed(name, label, *map(_written, values)): dict(zip(names, values, strict=True))
        for values in itertools.product(*(scenario.numbers[each] for each in names))
    }


def _in_words(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: _written(value) for name, value in values.items()}


def _written(value: Any, places: int | None = None, inner: bool = False) -> str:
    """A number, a list such as 1, 2, 3, or a list of lists such as (1, 2), (3, 4)."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        items = ", ".join(_written(each, places, inner=True) for each in value)
        return f"({items})" if inner else items
    if not isinstance(value, float):
        return str(value)
    return f"{(round(value, places) if places else value) + 0:.10g}"


def keys(
    assignment: Assignment, plain: dict[str, Key], composer: Composer, session: Session
) -> dict[str, Key]:
    """Adds the key of each variant to the `plain` keys, which are those of quiz.toml."""
    if not assignment.manifest.quiz_variants:
        return plain
    found = {}
    for name, key in plain.items():
        variants = {hashed(name, ORIGINAL): replace(key, scenario=ORIGINAL)}
        for label in assignment.quiz_pool.get(name, {}):
            variants |= _scenario_keys(assignment, name, label, composer, session)
        found[name] = replace(key, variants=variants)
    _require_no_habit(assignment, found)
    return found


def _scenario_keys(
    assignment: Assignment, name: str, label: str, composer: Composer, session: Session
) -> Iterator[tuple[str, Key]]:
    scenario, question = assignment.quiz_pool[name][label], assignment.questions[name]
    question = replace(question, choices=scenario.choices or question.choices)
    tolerance = scenario.tolerance
    tolerance = assignment.quiz_notes[name].tolerance if tolerance is None else tolerance
    combinations, where = _combinations(name, label, scenario), f"{name}.{label}"
    rows: list[dict[str, Any]] = [{"answer": scenario.answer}]
    if scenario.code:
        session.open(composer.plan(_program(scenario, list(combinations.values()))))
        rows = _worked_out(assignment, where, session)
    for (variant, numbers), row in zip(combinations.items(), rows, strict=True):
        case = "".join(f" with {n} = {text}" for n, text in _in_words(numbers).items())
        accepted = tuple(
            accepted_answer(assignment.pool_file, where + case, question, as_data(each))
            for each in (row["answer"], *scenario.also_accept)
        )
        worked = {n: _written(value, places=6) for n, value in row.items() if scenario.code}
        values = worked | _in_words(numbers)
        yield variant, Key(accepted, tolerance, scenario.explanation, label, values)


def _program(scenario: Scenario, combinations: list[dict[str, Any]]) -> str:
    """The scenario's code as a submission, so that it runs beside the reference's functions."""
    wanted = ", ".join(f"{n!r}: {n}" for n in sorted({"answer", *_fields(scenario.explanation)}))
    return (
        f"def _worked_out({', '.join(scenario.numbers)}):\n"
        + textwrap.indent(f"{textwrap.dedent(scenario.code)}\nreturn {{{wanted}}}\n", "    ")
        + f"{QUIZ_NAMES[0]} = [_worked_out(**numbers) for numbers in {combinations!r}]\n"
    )


def _worked_out(assignment: Assignment, where: str, session: Session) -> list[dict[str, Any]]:
    try:
        outcome = wire.outcome(session.run(QUIZ, [wire.request(QUIZ, "get")])[0])
    except Stop:
        cause = f"the code of {where} had to be stopped: it takes too much time or memory"
        raise AuthorError(assignment.pool_file, cause) from None
    if error := next(iter(session.survey.broken), outcome.raised):
        raise AuthorError(assignment.pool_file, f"the code of {where} fails: {error.text}")
    if not all(isinstance(row, dict) for row in outcome.value):
        raise AuthorError(assignment.pool_file, f"the code of {where} must set `answer`")
    return list(outcome.value)


def _require_no_habit(assignment: Assignment, keys: Mapping[str, Key]) -> None:
    """The handout holds the choices in the order in which they were written."""
    written = {
        (name, variant.scenario): variant.accepted[0]
        for name, key in keys.items()
        for variant in key.variants.values()
        if assignment.questions[name].choices
    }
    places = Counter("a" if string.ascii_lowercase.startswith(a) else a for a in written.values())
    for place, count in places.most_common(1):
        if len(written) >= _ENOUGH_FOR_A_HABIT and count > 0.75 * len(written):
            cause = (
                f"the right choice is ({place}) in {count} of {len(written)} scenarios, which "
                "could be seen in the handout's files. Write some of them in other places"
            )
            raise AuthorError(assignment.pool_file, cause)
