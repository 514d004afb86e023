"""Three students, from release to returned feedback, through nbgrader's own commands."""

import io
import json
import zipfile

import pytest
from nbgrader_school import NAME, NOT_HALVED, NOTEBOOK, solve

STUDENTS = ("ada", "ben", "cy")


def at_home(school, student, command, *arguments):
    home = school.folder / student
    home.mkdir(exist_ok=True)
    options = (f"--student={student}", f"--Exchange.cache={home / '.cache'}")
    return school.nbgrader(command, *arguments, *options, cwd=home)


@pytest.fixture(scope="module")
def term(generated, tmp_path_factory, composer):
    school = generated.copy(tmp_path_factory.mktemp("term"))
    school.nbgrader("release_assignment", NAME)
    for student in STUDENTS:
        at_home(school, student, "fetch_assignment", NAME)
    for student, functions in (("ada", {}), ("ben", {"compute_cost": NOT_HALVED})):
        path = school.folder / student / NAME / NOTEBOOK
        path.write_text(json.dumps(solve(json.loads(path.read_text()), composer, **functions)))
    for student in STUDENTS:
        at_home(school, student, "submit", NAME)
    school.nbgrader("collect", NAME)
    school.nbgrader("autograde", NAME, fresh=True)
    with school.gradebook() as book:
        book.find_grade("written-1", NAME, NAME, "ada").manual_score = 4
        book.find_comment("written-1", NAME, NAME, "ada").manual_comment = "Say <b>why</b>."
        book.db.commit()
    school.nbgrader("generate_feedback", NAME)
    school.nbgrader("release_feedback", NAME)
    for student in STUDENTS:
        at_home(school, student, "fetch_feedback", NAME)
    return school


def fetched(school, student):
    [page] = (school.folder / student / NAME / "feedback").glob(f"*/{NAME}.html")
    return page.read_text()


def test_validate_names_the_mistake_and_what_waits_for_it(term, prepared):
    output = at_home(term, "ben", "validate", f"{NAME}/{NOTEBOOK}")
    assert "VALIDATION FAILED ON 3 CELL(S)" in output
    assert "It uses compute_cost, so put that right first." in output
    assert 'check("compute_cost")' in output
    assert prepared.spec.hints["cost-not-halved"].text in " ".join(output.split())


def test_the_export_has_the_scores_and_none_for_unmarked_work(term):
    assert term.exported() == {"ada": 104, "ben": None, "cy": 0}
    assert term.grades("ben")["written-1"] == (None, True)
    assert term.grades("cy")["written-1"] == (0, False)


def test_each_student_fetches_their_own_feedback(term, prepared):
    assert "104 <small>/ 105" in fetched(term, "ada")
    assert "Say &lt;b&gt;why&lt;/b&gt;." in fetched(term, "ada")
    assert prepared.spec.hints["cost-not-halved"].title in fetched(term, "ben")
    assert "Not attempted" in fetched(term, "cy")


def contents(folder):
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        yield (data := path.read_bytes())
        if path.suffix == ".pyz":
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                yield from map(archive.read, archive.namelist())


def test_nothing_secret_is_within_a_students_reach(term, prepared):
    secrets = ["errors = X @ theta - y", "np.linalg.pinv(X) @ y", '"samuel": "c"']
    secrets += [f"def {check.name.split('::')[-1]}(" for check in prepared.checks if check.hidden]
    secrets += [key.explanation[:30] for key in prepared.secrets.keys.values()]
    places = [term.root / name for name in ("source", "release", "feedback/cy", "autograded/cy")]
    for place in (*places, term.exchange / "ml101/outbound", term.folder / "cy"):
        everything = b"\n".join(contents(place)).replace(b'\\"', b'"')
        assert everything
        assert [secret for secret in secrets if secret.encode() in everything] == []


def test_our_command_agrees_with_the_plug_in(term, cli, tmp_path):
    other = term.copy(tmp_path)
    done = cli("grade", NAME, "--nbgrader", other.root, "--jobs", 2, **other.environment)
    assert "Graded 3 of 3 submissions (3 unchanged" in done.stdout
    for student in STUDENTS:
        assert other.feedback(student) == fetched(term, student)
