"""Makes samples.tar.xz with the `autograder` that Python finds. See README.md."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

from nbgrader.api import Gradebook

NAME = "linear_regression"
KEPT_MISTAKES = ("cost-not-halved", "descent-sign-flipped", "normalize-variance", "normal-singular")
NOT_HALVED = ("(2 * len(y))", "len(y)")
UPHILL = ("theta - alpha", "theta + alpha")
VARIANCE = ("X.std(", "X.var(")
OTHER_ANSWER = ('"stock_sales": "a"', '"stock_sales": "b"')

GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Linear regression (77)
    Points Possible,,,,,100.00
"One, Student",1,,one,A,
"Two, Student",2,,two,A,
"Three, Student",3,,three,A,
"Four, Student",4,,four,A,
"""

WORDS_MANIFEST = """\
title = "Words"

[functions.distinct]
returns = { words = "data" }

[functions.ends]
returns = { ends = "data" }

[functions.count_words]
returns = { counts = "data" }
"""

WORDS_REFERENCE = '''\
# %%
def distinct(words):
    """The set of the words in a tuple."""
    ### BEGIN SOLUTION
    return set(words)
    ### END SOLUTION


# %%
def ends(words):
    """The first and the last of a set of words, as a tuple. Raises ValueError if it is empty."""
    ### BEGIN SOLUTION
    return min(words), max(words)
    ### END SOLUTION


# %%
def count_words(path):
    """A dictionary that says how often each word is in the file."""
    ### BEGIN SOLUTION
    with open(path) as file:
        words = file.read().split()
    return {word: words.count(word) for word in words}
    ### END SOLUTION
'''

WORDS_CHECKS = '''\
import secrets

from hypothesis import given
from hypothesis import strategies as st

from autograder.checks import File, check, expect_equal, expect_raises

# New on each import, so that inputs which are drawn again cannot pass for the stored ones.
STAMP = f"stamp{secrets.token_hex(4)}"
words = st.text("abc", min_size=1, max_size=2)
lists = st.lists(words, min_size=3, max_size=6)


@check("distinct", points=1)
def test_distinct_worked_example(student):
    """A set arrives as a sorted list."""
    expect_equal(student.distinct(("b", "a", "b")), ["a", "b"], "The set")


@check("distinct", points=3, examples=3)
@given(words=lists.map(lambda drawn: (*drawn, STAMP)))
def test_distinct(student, reference, words):
    """Each word is there once."""
    expect_equal(student.distinct(words), reference.distinct(words), "The set")


@check("ends", points=1)
def test_ends_worked_example(student):
    """A tuple arrives as a list."""
    assert student.ends({"b", "c", "a"}) == ["a", "c"], "The ends should be a and c."


@check("ends", points=3, examples=3)
@given(words=st.sets(words, min_size=2))
def test_ends(student, reference, words):
    """The ends are right for any set."""
    expect_equal(student.ends(words), reference.ends(words), "The pair")


@check("ends", points=1, edge=True)
def test_ends_of_nothing(student):
    """An empty set is refused."""
    expect_raises(ValueError, student.ends, set())


@check("count_words", points=4, examples=3)
@given(file=lists.map(lambda drawn: File("words.txt", " ".join(drawn * 2))))
def test_count_words(student, reference, file):
    """Each word is counted."""
    expect_equal(student.count_words(file), reference.count_words(file), "The table")
'''

WORDS_MISTAKE = '''\
"""The ends are swapped.

The first word comes first.
"""


def ends(words):
    return max(words), min(words)
'''


def run(*arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def in_course(*arguments):
    return run("autograder", *arguments, "--course", "course")


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def solved_cells(assignment, *changes):
    """The reference's code cells, without the demos, after each (old, new) change."""
    text = Path(f"course/solutions/{assignment}/{assignment}.py").read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    text = re.sub(r".* SOLUTION\n", "", text)
    return [cell.strip() for cell in re.findall(r"^# %%\n(.*?)(?=^# %%|\Z)", text, re.M | re.S)]


def script(assignment, *changes):
    return "\n\n\n".join(solved_cells(assignment, *changes)) + "\n"


def filled_in(path, *changes):
    notebook = json.loads(Path(path).read_text())
    solved = {cell.partition("\n")[0]: cell for cell in solved_cells(NAME, *changes)}
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        cell["source"] = solved.get(source.partition("\n")[0], source)
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "written-1":
            cell["source"] = "Descent, since the inverse is too large."
    return json.dumps(notebook, indent=1)


def make_course():
    run("autograder", "init", "course")
    for folder in ("assignments/model_fitting", "solutions/model_fitting"):
        shutil.rmtree(f"course/{folder}")
    for folder in ("right", "locale"):
        shutil.rmtree(f"course/solutions/{NAME}/{folder}")
    for path in Path(f"course/solutions/{NAME}/mistakes").glob("*.py"):
        if path.stem not in KEPT_MISTAKES:
            path.unlink()
    write("course/assignments/words/assignment.toml", WORDS_MANIFEST)
    write("course/assignments/words/test_words.py", WORDS_CHECKS)
    write("course/solutions/words/words.py", WORDS_REFERENCE)
    write("course/solutions/words/mistakes/ends-swapped.py", WORDS_MISTAKE)
    in_course("build", "words")
    for name in (NAME, "words"):
        in_course("release", name, "--out", f"handouts/{name}")


def make_results():
    notebook = f"handouts/{NAME}/{NAME}.ipynb"
    for name, text in {
        f"{NAME}/one_1_91_work.ipynb": filled_in(notebook),
        f"{NAME}/two_2_92_work.ipynb": filled_in(notebook, NOT_HALVED, OTHER_ANSWER),
        f"{NAME}/three_3_93_work.py": script(NAME, UPHILL, VARIANCE),
        f"{NAME}/four_4_94_work.ipynb": "\0",
        "words/right.py": script("words"),
        "words/swapped.py": script("words", ("min(words), max(words)", "max(words), min(words)")),
        "words/cut.py": script("words", ("set(words)", "{word[:2] for word in words}")),
        "words/lenient.py": script(
            "words", ("(words), max(words)", "(words or 'a'), max(words or 'a')")
        ),
    }.items():
        write(f"submissions/{name}", text)
    for name in (NAME, "words"):
        in_course("grade", name, f"submissions/{name}", "--out", f"graded/{name}")
    graded = f"graded/{NAME}"
    run("autograder", "override", graded, "three_3", "feature_normalize", "9", "--reason", "Agreed")
    run("autograder", "accept", graded, "stock_sales", "b")
    write("gradebook.csv", GRADEBOOK)
    run("autograder", "export", graded, "--gradebook", "gradebook.csv", "--out", "upload.csv")
    write("reproduced.txt", run("autograder", "reproduce", "graded/words", "cut"))


def make_nbgrader_course():
    in_course("release", NAME, "--nbgrader", "ml101")
    with chdir("ml101"):
        run("nbgrader", "generate_assignment", NAME)
    released = f"ml101/release/{NAME}"
    for student, changes in {"one": [], "two": [NOT_HALVED]}.items():
        folder = shutil.copytree(released, f"ml101/submitted/{student}/{NAME}")
        write(f"{folder}/{NAME}.ipynb", filled_in(f"{released}/{NAME}.ipynb", *changes))
        write(f"{folder}/timestamp.txt", "2030-01-01 12:00:00.000000 UTC")
    with chdir("ml101"):
        run("nbgrader", "autograde", NAME)
        with Gradebook("sqlite:///gradebook.db", "ml101") as book:
            for student, cell, mark in [("one", "written-1", 4), ("two", "compute_cost", 12)]:
                grade = book.find_grade(cell, NAME, NAME, student)
                grade.manual_score, grade.needs_manual_grade = mark, False
            book.find_comment("written-1", NAME, NAME, "one").manual_comment = "Say how large."
            book.db.commit()


def make_bundled_state():
    for name in (NAME, "model_fitting"):
        run("autograder", "release", name, "--out", f"unused/{name}")
    shutil.rmtree("unused")


def is_kept(path):
    """Caches that any change to the engine makes stale are kept only where they are small."""
    stale = path.name in ("kit.msgpack", "grading.msgpack") and path.parent.name != "words"
    return path.is_file() and not stale and "__pycache__" not in path.parts


def pack(root, archive):
    with tarfile.open(archive, "w:xz", preset=9) as packed:
        for path in filter(is_kept, sorted(root.rglob("*"))):
            content = path.read_bytes()
            if path.suffix == ".json":
                content = content.replace(bytes(root), b"@ROOT@")
            assert bytes(root) not in content, path
            member = tarfile.TarInfo(path.relative_to(root).as_posix())
            member.size, member.mode = len(content), path.stat().st_mode & 0o777
            packed.addfile(member, io.BytesIO(content))


if __name__ == "__main__":
    archive = Path(__file__).resolve().with_name("samples.tar.xz")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_STATE_HOME"] = str(Path.cwd() / "state")
        make_course()
        make_results()
        make_nbgrader_course()
        make_bundled_state()
        pack(Path.cwd(), archive)
