"""Shows a student the questions that their id gets."""

import shutil
from collections.abc import Iterator

from autograder.language import _, speaking
from autograder.quiz import sheet, variants
from autograder.results.model import Result
from autograder.results.wording import in_language
from autograder.spec.compiled import PublicSpec
from autograder.spec.manifest import QUIZ, QUIZ_NAMES
from autograder.text import visible

_MAX_WIDTH = 88


def show(spec: PublicSpec, result: Result) -> bool:
    """Prints the questions, or else why there are none, and says whether there were any."""
    with speaking(spec.catalogue):
        result = in_language(result)
        if not variants.are_used(spec.questions):
            blocks, found = (
                [_("Everyone has the same quiz. Its questions are in your file.")],
                False,
            )
        elif result.quiz and result.quiz.student_id:
            blocks, found = list(_questions(spec, result, result.quiz.student_id)), True
        else:
            blocks, found = [result.message or result.parts[QUIZ].message], False
    print(visible("\n\n".join(blocks), "?"))
    return found


def _questions(spec: PublicSpec, result: Result, student_id: str) -> Iterator[str]:
    heading = _("The questions for the id {id}. Write your answers in {table}.")
    yield heading.format(id=student_id, table=QUIZ_NAMES[0])
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH) - 2
    for name, question in spec.questions.items():
        if question.graded and (own := variants.asked(question, result.answers[name])):
            yield "\n  ".join([name, *sheet.lines(own, max(width, 20))])
