"""No text breaks the loader."""

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.loading.loader import Loader
from autograder.loading.plan import Plan
from autograder.loading.program import Program
from autograder.loading.readings import readings
from autograder.loading.survey import survey
from autograder.sources import Cell, Source

# None of these can do anything: they are run in the tests' own process.
FRAGMENTS = [
    *("def", "g", "(", ")", "[", ":", "\n", "\n    ", "\t", " ", "x", "=", "1", "'", "if", "else"),
    *(
        "class",
        "@",
        "%time ",
        "%%time\n",
        "!",
        "print",
        "return",
        "lambda",
        "\\",
        "\x00",
        "，",
        "#",
    ),
    *("try:", "import", "*", "\x0c", "é", "\ufffd", "global", "'" * 3),
]
debris = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)
RIGHT = "def f(x):\n    return x + K\n"


def answer_of(*cells):
    source = Source("s.ipynb", tuple(Cell(n, text) for n, text in enumerate(cells, 1)))
    program = Program(Plan((source,), {"f": ("f",)}))
    found = readings(program)
    assert survey(program, found).definitions["f"].attempted
    return Loader(program).read(found["f"][0])(1)


@settings(max_examples=400)
@given(debris, debris)
def test_debris_in_other_cells_costs_nothing(before, after):
    assert answer_of(before, "K = 2", RIGHT, after) == 3


@settings(max_examples=400)
@given(debris.filter(lambda text: not text.lstrip().startswith("%%")), debris)
def test_debris_in_the_same_script_costs_nothing(before, after):
    # Code that is commented out with quotes is meant to be skipped.
    after = after.replace("'" * 3, "")
    assert answer_of(f"K = 2\ny = 0\n{before}\n\ny = 0\n{RIGHT}\ny = 0\n{after}") == 3
