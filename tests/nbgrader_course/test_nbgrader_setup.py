"""Releasing into a course that exists, and a course whose plug-in has gone missing."""

import json
import shutil

import pytest
from nbgrader_school import NAME, NOTEBOOK, PARTS, School, cell, known, solve

from autograder.course.course import BUNDLED, Course
from autograder.course.prepare import prepare
from autograder.course.samples import Composer
from autograder.errors import UserError
from autograder.gradebooks.nbgrader import layout
from autograder.gradebooks.nbgrader.batch import grade_course
from autograder.gradebooks.nbgrader.release import release

THEIR_CONFIG = """c = get_config()
c.CourseDirectory.course_id = "ml101"
c.CourseDirectory.source_directory = "master"
c.ClearSolutions.begin_solution_delimeter = "ANSWER STARTS"
c.ClearSolutions.end_solution_delimeter = "ANSWER ENDS"
c.Autograde.exporter_class = "theirs.Exporter"
c.Autograde.autograde_preprocessors = ["theirs.Half", "nbgrader.preprocessors.SaveAutoGrades"]
"""
THEIR_CODE = """
import nbconvert, nbformat
from nbgrader.preprocessors import NbGraderPreprocessor

class Half(NbGraderPreprocessor):
    def preprocess_cell(self, cell, resources, index):
        cell.outputs = [nbformat.v4.new_output("execute_result", {"text/plain": "0.5"})]
        return cell, resources

class Exporter(nbconvert.NotebookExporter):
    def from_filename(self, *arguments, **options):
        self.log.warning("their exporter ran")
        return super().from_filename(*arguments, **options)
"""


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_existing_course_keeps_its_ways(tmp_path, prepared, generated, composer):
    school = School(tmp_path)
    (school.root / "master/ps1").mkdir(parents=True)
    (school.root / "nbgrader_config.py").write_text(THEIR_CONFIG)
    (school.root / "theirs.py").write_text(THEIR_CODE)
    ps1 = generated.released() | {"cells": [cell("1", **layout.metadata("test", 1, locked=True))]}
    (school.root / "master/ps1/p.ipynb").write_text(json.dumps(ps1))
    release(prepared, school.root)
    once = files(school.root)
    release(prepared, school.root)
    assert files(school.root) == once
    assert (school.root / "nbgrader_config.py").read_text().startswith(THEIR_CONFIG)

    school.nbgrader("generate_assignment", "*")
    assert "def compute_cost" in "".join(known(school.released(), "compute_cost-code")["source"])
    (school.root / "submitted/ada").mkdir(parents=True)
    (school.root / "release/ps1").rename(school.root / "submitted/ada/ps1")
    assert "their exporter ran" in school.nbgrader("autograde", "ps1")
    assert school.exported("ps1") == {"ada": 0.5}

    school.hand_in("ada", solve(school.released(), composer, written=""))
    assert "their exporter ran" in school.nbgrader("autograde", "*", "--force")
    assert (school.exported("ps1"), school.exported()) == ({"ada": 0.5}, {"ada": 100})
    school.nbgrader("generate_feedback", "*")
    assert "(Score: 0.5 / 1.0)" in (school.root / "feedback/ada/ps1/p.html").read_text()
    assert "100 <small>/ 105" in school.feedback("ada")


def test_an_edited_source_notebook_is_kept(school, prepared):
    path = school.root / "source" / NAME / NOTEBOOK
    path.write_text(edited := path.read_text().replace("food trucks", "bakeries"))
    assert "had been edited" in release(prepared, school.root)[-1]
    assert [kept.read_text() for kept in (school.root / "replaced").iterdir()] == [edited]


def test_a_second_release_keeps_the_grades(school, prepared, composer):
    school.hand_in("ada", solve(school.released(), composer))
    grade_course(school.root, NAME)
    release(prepared, school.root)
    school.nbgrader("generate_assignment", NAME, "--force")
    assert school.released()["metadata"]["kernelspec"]["name"] == "python3"
    assert school.automatic("ada") == 100


def test_another_assignment_in_another_language_joins_the_course(school, composer):
    other = prepare(Course(BUNDLED).assignment("model_fitting"), "zh")
    release(other, school.root)
    school.nbgrader("generate_assignment", "model_fitting")
    school.hand_in("ada", solve(school.released(), composer, written=""))
    folder = school.root / "submitted/ada/model_fitting"
    shutil.copytree(school.root / "release/model_fitting", folder)
    notebook = json.loads((folder / "model_fitting.ipynb").read_text())
    assert "YOUR" not in json.dumps(notebook)
    notebook["cells"] += map(cell, Composer(other.assignment).cells())
    (folder / "model_fitting.ipynb").write_text(json.dumps(notebook))
    school.nbgrader("autograde", "*")
    assert school.exported() == {"ada": 100}
    summary = grade_course(school.root, "model_fitting")
    assert (summary.reused, summary.results[0].score) == (1, 100)
    assert (
        'lang="zh"' in (school.root / "feedback/ada/model_fitting/model_fitting.html").read_text()
    )


def test_release_refuses_what_it_would_spoil(school, prepared):
    (school.root / "autograder.json").unlink()
    before = files(school.root)
    with pytest.raises(UserError, match="did not write"):
        release(prepared, school.root)
    assert files(school.root) == before
    school.configure("import no_such_module")
    with pytest.raises(UserError, match="no_such_module"):
        release(prepared, school.root)


def test_grade_says_which_step_is_missing(school):
    with pytest.raises(UserError, match="autograder release other"):
        grade_course(school.root, "other")
    (school.root / "gradebook.db").unlink()
    with pytest.raises(UserError, match="nbgrader generate_assignment"):
        grade_course(school.root, NAME)


@pytest.mark.parametrize("lost", ["configuration", "settings", "package", "all along"])
def test_without_the_plug_in_nothing_runs_and_no_mark_is_given(school, lost):
    notebook, ran = school.released(), school.folder / "ran"
    notebook["cells"].insert(0, cell(f"open({str(ran)!r}, 'w').close()"))
    for part in PARTS:
        known(notebook, part)["metadata"]["tags"] = ["skip-execution"]
    school.hand_in("cy", notebook)
    config = school.root / "nbgrader_config.py"
    if lost == "package":
        config.write_text(config.read_text().replace('"autograder.', '"autograder_gone.'))
    else:
        (school.root / "autograder.json" if lost == "settings" else config).unlink()
    if lost == "all along":
        school.nbgrader("generate_assignment", NAME, "--force")
    output = school.nbgrader("autograde", NAME, code=1)
    assert ("autograder_gone" if lost == "package" else "needs-the-autograder-plug-in") in output
    assert not ran.exists()
    with school.gradebook() as book:
        assert not any(each.score for each in book.assignment_submissions(NAME))
