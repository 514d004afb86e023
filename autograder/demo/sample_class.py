"""Generates submissions from an assignment's own samples, dressed as learners hand them in."""

import json
import random
from collections.abc import Iterator

from autograder.course import lesson
from autograder.course.lesson import LessonCell
from autograder.course.prepare import Prepared
from autograder.course.samples import Composer
from autograder.quiz import variants
from autograder.quiz.answers import letters
from autograder.spec.manifest import QUIZ_NAMES, STUDENT_ID

_SIZE = 30
_HABITS = [
    'import pandas as pd\ntable = pd.read_csv(r"C:\\Users\\student\\Desktop\\data.csv")',
    "import matplotlib.pyplot as plt\nplt.plot([1, 2, 3])\nplt.show()",
    'input("Press enter to go on")',
    "import tensorflow as tf",
    'print "done"',
    "# 读取数据",
]


def generate(prepared: Prepared) -> dict[str, bytes]:
    """By path in the class folder."""
    assignment, rng = prepared.assignment, random.Random(0)
    files = {
        "reference.py": assignment.reference_text,
        "stub.ipynb": assignment.stub.with_suffix(".ipynb").read_text("utf-8"),
        "blank_script.py": assignment.stub.read_text("utf-8"),
        "sent_a_pdf/work.pdf": "%PDF-1.4\n",
    }
    composer = Composer(assignment)
    for number, code in zip(
        range(1, _SIZE - len(files) + 1), _codes(prepared, composer, rng), strict=False
    ):
        answers = _quiz(prepared, f"s{number:03}", rng)
        cells = [*rng.sample(_HABITS, 2), *composer.cells(f"{code}\n\n{answers}")]
        if number % 2:
            made = [LessonCell("given", cell) for cell in ("%matplotlib inline", *cells)]
            made_cells = [lesson.notebook_cell(cell, f"c{n}") for n, cell in enumerate(made)]
            files[f"s{number:03}/{assignment.name}.ipynb"] = lesson.notebook_text(made_cells)
        else:
            files[f"s{number:03}.py"] = "\n\n".join(cells)
    return {name: text.encode() for name, text in files.items()}


def _codes(prepared: Prepared, composer: Composer, rng: random.Random) -> Iterator[str]:
    assignment = prepared.assignment
    name, parameters = next(iter(prepared.spec.parameters.items()))
    signature = f"def {name}({', '.join(parameters)}):\n"
    yield signature + "    turns = 0\n    while turns < 10:\n        total = turns + 1\n"
    # A mistake that the assignment does not know, made by two students.
    unknown = (
        f"original = {name}\n\n\n{signature}    return original({', '.join(parameters)}) + 1\n"
    )
    yield from ["\n".join([*composer.cells(f"{QUIZ_NAMES[0]} = {{}}"), unknown])] * 2
    named = [sample for sample in assignment.mistakes if sample.hint]
    common = rng.sample(named, min(6, len(named)))
    # A few mistakes make up most of a real class's.
    for rank, sample in enumerate(common):
        yield from [sample.forms[0]] * max(1, 4 - rank)
    while True:
        yield rng.choice(assignment.right).forms[0] if assignment.right else ""


def _quiz(prepared: Prepared, student: str, rng: random.Random) -> str:
    answers = {STUDENT_ID: student} if variants.are_used(prepared.spec.questions) else {}
    for index, (name, key) in enumerate(prepared.secrets.keys.items()):
        question = prepared.spec.questions[name]
        if question.variants:
            key = variants.own_key(key, variants.drawn(name, question, student))
        answers[name] = key.accepted[0]
        if rng.random() < (0.5 if index % 7 == 1 else 0.06):
            answers[name] = rng.choice(letters(question) or ["1", "3"])
    return f"{QUIZ_NAMES[0]} = {json.dumps(answers, indent=4)}\n"
