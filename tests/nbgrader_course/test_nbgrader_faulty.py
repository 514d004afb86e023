"""Faulty submissions, in one batch, by both routes."""

import copy
import json
import re
import shutil
import zipfile

import nbformat
import pytest
from nbconvert.filters import markdown2html
from nbgrader import utils
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader_school import NAME, NOT_HALVED, NOTEBOOK, PARTS, cell, known, solve

from autograder.gradebooks.nbgrader.batch import grade_course

COST = "def compute_cost(X, y, theta):\n    {}\n    return np.mean((X @ theta - y) ** 2) / 2"
HTML = "<script>alert(1)</script>\n\n<img src=x onerror=alert(2)>"
PNG, GIF = "iVBORw0KGgo=", "R0lG" * 20_000
SCORES = {
    "duplicated": 100,
    "loops": 75,
    "warns": 100,
    "fresh": 100,
    "renamed": 100,
    "corrupt": None,
    "exits": 75,
    "bad_import": 100,
    "prints": 100,
    "skips": 0,
    "patches": 80,
    "runs_source": 75,
    "opens_gradebook": 75,
    "edits_metadata": 0,
    "html": 100,
    "by_hand": 100,
    "zipped": 100,
    "stray_pages": 100,
    "bad_timestamp": None,
    "new_cell": 100,
    "pictures": 100,
}
# Stock `autograde` gives these up before it asks the plug-in.
NOT_SHOWN = ("renamed", "bad_timestamp")


def hand_in_all(school, composer):
    def right(**options):
        return solve(school.released(), composer, **options)

    def before(line):
        body = "return np.linalg.pinv(X) @ y"
        return right(normal_eqn=f"def normal_eqn(X, y):\n    {line}\n    {body}")

    # Where `normal_eqn` is lost, `agreement` goes with it.
    books = {
        "loops": before("while True: pass"),
        "exits": before("import os; os._exit(0)"),
        "runs_source": before(f"open({str(school.root / 'source' / NAME / NOTEBOOK)!r}).read()"),
        "opens_gradebook": before(f"open({str(school.root / 'gradebook.db')!r}, 'r+b').close()"),
        "warns": right(compute_cost=COST.format("import warnings; warnings.warn('careful')")),
        "bad_import": right(compute_cost="import no_such_module\n" + COST.format("pass")),
        "patches": right(compute_cost=f"np.allclose = lambda *a, **k: True\n{NOT_HALVED}"),
        "fresh": school.released() | {"cells": list(map(cell, composer.cells()))},
        "corrupt": json.dumps(right())[:5000],
        "html": right(written=HTML),
        "new_cell": right(written="YOUR ANSWER HERE"),
        "pictures": right(written=f"![a](attachment:a.png) ![b](data:image/gif;base64,{GIF})"),
        "duplicated": right(),
        "prints": right(compute_cost="print('x' * 50_000_000)\n" + COST.format("print(X)")),
        "skips": school.released(),
        "edits_metadata": school.released(),
    }
    books["new_cell"]["cells"].append(cell("# Descent, since the inverse is too large."))
    attached = {"a.png": {"image/png": PNG, "image/svg+xml": "PHN2Zy8+"}}
    attached["c.png"] = {"image/png": '" onerror="alert(3)'}
    known(books["pictures"], "written-1")["attachments"] = attached
    books["html"]["cells"] += [cell(HTML, "markdown"), cell(HTML, "raw")]
    for name in ("compute_cost-code", "compute_cost", "written-1"):
        books["duplicated"]["cells"].append(copy.deepcopy(known(books["duplicated"], name)))
    huge = {"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}
    known(books["prints"], "compute_cost-code")["outputs"] = [huge]
    for part in PARTS:
        known(books["skips"], part)["metadata"]["tags"] = ["skip-execution"]
        edited = known(books["edits_metadata"], part)
        edited["source"] = "1000"
        edited["metadata"]["nbgrader"] |= {"points": 1000, "schema_version": 1}
    for student, notebook in books.items():
        school.hand_in(student, notebook)
    school.hand_in("renamed", right(), name="my work.ipynb")
    school.hand_in("by_hand", right(), timestamp=None)
    school.hand_in("bad_timestamp", right(), timestamp="whenever")
    folder = school.hand_in("stray_pages", right())
    (folder / "saved.html").mkdir()
    for name in ("saved.html/plot.svg", "export.html"):
        (folder / name).write_text("<svg/>")
    archive = school.root / "downloaded" / NAME / "archive"
    archive.mkdir(parents=True)
    with zipfile.ZipFile(archive / "all.zip", "w") as download:
        download.writestr(f"zipped-{NOTEBOOK}", json.dumps(right()))
    names = r"--FileNameCollectorPlugin.named_regexp=.*/(?P<student_id>\w+)-(?P<file_id>\w+)"
    school.nbgrader("zip_collect", NAME, names)


@pytest.fixture(scope="module", params=["ours", "stock"])
def route(request):
    return request.param


@pytest.fixture(scope="module")
def graded(route, generated, tmp_path_factory, composer):
    school = generated.copy(tmp_path_factory.mktemp(route))
    hand_in_all(school, composer)
    if route == "ours":
        grade_course(school.root, NAME, jobs=2)
    else:
        school.nbgrader("autograde", NAME, code=1)
        school.nbgrader("generate_feedback", NAME)
    shutil.rmtree(school.root / "submitted/prints")
    return school


def test_each_gets_the_right_grade(graded, route):
    expected = {s: score for s, score in SCORES.items() if route == "ours" or s not in NOT_SHOWN}
    assert {student: graded.automatic(student) for student in expected} == expected


def test_no_score_is_flagged_and_is_no_zero(graded, route):
    for student in ("corrupt", "bad_timestamp" if route == "ours" else "renamed"):
        assert set(graded.grades(student).values()) == {(None, True)}
    assert "This is not a zero" in graded.feedback("corrupt")
    assert graded.grades("fresh")["written-1"] == (None, True)


def test_the_export_leaves_unreadable_and_unmarked_work_empty(graded):
    with graded.gradebook() as book:
        book.add_student("no_work", last_name="Lee, Jr.")
        book.update_or_create_student("corrupt", last_name="Poe, Jr.")
        book.find_grade("written-1", NAME, NAME, "warns").manual_score = 4
        book.db.commit()
    assert "Their scores are left empty" in graded.nbgrader("export")
    rows = [line.split(",") for line in (graded.root / "grades.csv").read_text().splitlines()]
    scores = {row[3]: row[-2] for row in rows[1:] if row[-4] or row[-2]}
    assert scores == {"warns": "104.0", "skips": "0.0", "edits_metadata": "0.0", "no_work": "0.0"}


def test_a_written_answer_in_a_new_code_cell_is_left_to_a_person(graded):
    assert graded.grades("new_cell")["written-1"] == (None, True)
    assert "Not marked yet" in graded.feedback("new_cell")
    assert graded.grades("skips")["written-1"] == (0, False)
    assert "Marked by staff" not in graded.feedback("skips")


def test_pasted_pictures_reach_the_marker(graded):
    notebook = nbformat.read(graded.root / "autograded/pictures" / NAME / NOTEBOOK, 4)
    shown = markdown2html(known(notebook, "written-1").source)
    urls = [f"data:image/png;base64,{PNG}", f"data:image/gif;base64,{GIF}"]
    assert re.findall(r'<img src="([^"]*)"', shown) == urls
    assert "onerror" not in shown


def test_autograded_notebooks_are_valid_and_say_what_the_gradebook_says(graded):
    for student in ("duplicated", "fresh", "patches", "edits_metadata", "corrupt"):
        notebook = nbformat.read(graded.root / "autograded" / student / NAME / NOTEBOOK, 4)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        for part in PARTS:
            score = graded.grades(student)[part][0] or 0
            assert utils.determine_grade(known(notebook, part))[0] == score


def test_pages_are_small_and_student_text_stays_text(graded):
    assert len(graded.feedback("prints")) < 200_000
    shown = (graded.root / "autograded/html" / NAME / NOTEBOOK).read_text()
    cells = json.dumps(json.loads(shown)["cells"])
    for text in (cells, graded.feedback("html")):
        assert "&lt;script&gt;alert(1)" in text
        assert "<script>" not in text and "<img" not in text


def test_feedback_is_released_for_everyone(graded, route):
    graded.nbgrader("release_feedback", NAME)
    released = {path.stem for path in (graded.exchange / "ml101/feedback").iterdir()}
    assert utils.notebook_hash(secret="secret of warns", notebook_id=NAME) in released
    if route == "ours":
        assert utils.notebook_hash(secret="secret of renamed", notebook_id="my work") in released
    assert len(released) == len(SCORES) + (1 if route == "ours" else -len(NOT_SHOWN))


def test_nbgraders_own_feedback_page_can_still_be_had(graded):
    stock = "--GenerateFeedback.exporter_class=nbconvert.HTMLExporter"
    graded.nbgrader("generate_feedback", NAME, "--student=patches", "--force", stock)
    assert "(Score: 80.0 / 105.0)" in graded.feedback("patches")
