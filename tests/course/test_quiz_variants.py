"""A quiz for each student, with the pool that the docs show: at home, in grading and in appeals."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from autograder.audit.quiz import quiz_slips
from autograder.cli import main
from autograder.course import course as courses
from autograder.course import lesson, quiz_key, quiz_pool, release
from autograder.course.course import Course
from autograder.course.prepare import practice_judge, prepare
from autograder.course.samples import Composer
from autograder.errors import AuthorError
from autograder.evaluation.judge import Judge
from autograder.gradebooks.gradescope import run as gradescope
from autograder.handout.home import SPEC
from autograder.quiz import variants
from autograder.reports import quiz_ids
from autograder.results.identity import Identity
from autograder.results.model import QuizCopy, Result
from autograder.sources import Cell, Source

DOCS = (Path(__file__).parents[2] / "docs" / "quiz-variants.md").read_text()
POOL = "solutions/week/quiz_pool.toml"
BY_HAND = "The predictions are 2, 5, 14. Each true value is 6. What is the mean absolute error?"
# What a reader of each question would answer, without sight of the key.
RIGHT = {"One of": "It rises by 2", "Each of": "It rises by 20", "Five of": "It rises by 2"}


def run(course, *arguments, code=0):
    if arguments[0] != "accept":
        arguments += ("--course", course)
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for folder in ("assignments", "solutions"):
        (root / folder).mkdir()
    run(root, "new", "week")
    public, staff = root / "assignments/week", root / "solutions/week"
    edit(public / "assignment.toml", "\n", "\nquiz_variants = true\n")
    edit(public / "quiz.toml", "[one_", f'[by_hand]\nkind = "numeric"\ntext = "{BY_HAND}"\n[one_')
    edit(staff / "quiz_notes.toml", "[one_", '[by_hand]\nexplanation = "It is 13 / 3."\n[one_')
    edit(staff / "week.py", '"b"}', '"b", "by_hand": 13 / 3, "student_id": "staff"}')
    (root / POOL).write_text("\n".join(re.findall(r"```toml\n(.*?)```", DOCS, re.S)))
    run(root, "build", "week")
    return root


@pytest.fixture(scope="module")
def grader(course):
    judge = practice_judge(Course(course).assignment("week"))
    with judge.sandbox:
        yield judge


@pytest.fixture
def changed(course, tmp_path):
    """The assignment, after an edit of a copy of its pool."""

    def change(old, new):
        shutil.copytree(course, tmp_path, dirs_exist_ok=True)
        edit(tmp_path / POOL, old, new)
        return Course(tmp_path).assignment("week")

    return change


def paper(questions, student):
    return {n: variants.asked(q, variants.drawn(n, q, student)) for n, q in questions.items()}


def solved(spec, student):
    asked = paper(spec.questions, student)
    *predicted, actual = map(int, re.findall(r"\d+", asked["by_hand"].text))
    choice = asked["one_large_miss"]
    right = next(words for start, words in RIGHT.items() if choice.text.startswith(start))
    return {
        "student_id": student,
        "by_hand": round(sum(abs(p - actual) for p in predicted) / 3, 2),
        "one_large_miss": "abc"[choice.choices.index(right)],
    }


def judged(judge, table):
    text = table if isinstance(table, str) else f"quiz_answers = {table!r}"
    return judge.result("s", (Source("week.py", (Cell(None, text),)),), only=["quiz"])


def test_each_id_earns_the_points_with_its_own_answers_and_seldom_with_anothers(grader):
    tables = [solved(grader.spec, f"s{n}") for n in range(24)]
    assert {judged(grader, table).score for table in tables} == {3}
    copied = [judged(grader, tables[0] | {"student_id": f"s{n}"}).score for n in range(1, 24)]
    assert copied.count(3) <= 3
    assert len({table["one_large_miss"] for table in tables}) == 3


def test_the_draw_never_changes_since_handouts_are_out(grader):
    draws = [variants.drawn(n, q, "ada") for n, q in grader.spec.questions.items()]
    assert [(d.variant, d.order) for d in draws] == [("386cb31fbfd4", ""), ("48a1fcee5068", "cab")]


@pytest.mark.parametrize(
    ("student", "typed"),
    [
        ("s1234", '" S 12-34"'),
        ("s1234", '"ｓ１２３４"'),
        ("s1234", "s1234"),
        ("s1234", "“s1234”"),
        ("0042", "42"),
        ("42", "0042"),
        ("42", "42.0"),
        ("20270104215245123456789", "20270104215245123456789"),
    ],
)
def test_an_id_is_read_as_people_type_it(grader, student, typed):
    text = "quiz_answers = " + json.dumps(solved(grader.spec, student), indent=4)
    result = judged(grader, text.replace(f'"{student}"', typed))
    assert result.score == 3
    assert variants.folded_id(result.quiz.student_id) == variants.folded_id(student)


@pytest.mark.parametrize("nothing", [None, "", " ? "])
def test_a_missing_id_is_said_at_home_and_listed_for_staff(grader, nothing):
    table = {"student_id": nothing, "one_large_miss": "b", "by_hand": 4.33}
    at_home = judged(Judge(grader.spec, grader.checks, grader.sandbox), table).parts["quiz"]
    assert at_home.status == "failed"
    assert at_home.message.startswith("Your id is missing.")
    result = judged(grader, table)
    assert result.score == 0
    assert "no id" in quiz_ids.doubts([result])[0][1]
    assert quiz_ids.doubts([judged(grader, dict.fromkeys(table))]) == []


def test_shared_and_foreign_ids_are_listed_and_own_ones_are_not():
    def handed_in(student, typed, identity=None):
        scores = {"status": "graded", "score": 1, "max_score": 1}
        return Result(student=student, quiz=QuizCopy(typed), identity=identity, **scores)

    results = [
        handed_in("ada", "ADA"),
        handed_in("bob", "ada"),
        handed_in("cy", "someone"),
        handed_in("di_0042", "42"),
        handed_in("e.f@example.org", "E.F"),
        handed_in("gu", "9004", Identity("canvas", "9004")),
        handed_in("hal", "Staff"),
    ]
    assert quiz_ids.doubts(results) == [
        ("hal", "Gave the reference's id, and so was marked by the reference's answers."),
        ("ada", "Shares the id 'ADA' with bob."),
        ("bob", "Gave the id 'ada', but handed in under another. Shares the id 'ada' with ada."),
        ("cy", "Gave the id 'someone', but handed in under another."),
    ]


def test_rewording_keeps_every_draw_and_a_new_scenario_is_noticed(grader, changed):
    before = grader.spec.questions
    after = quiz_pool.questions(changed('"It rises by 4"', '"It goes up by 4"'))
    assert variants.version(after) == variants.version(before)
    for student in map(str, range(30)):
        assert all(
            variants.drawn(n, after[n], student) == variants.drawn(n, before[n], student)
            for n in before
        )
    stub = lesson.script(changed("two_halves", "halves"))
    result = judged(grader, stub.replace('"student_id": None', '"student_id": "s"'))
    assert "another version" in result.parts["quiz"].notes[-1]
    assert "another version" in quiz_ids.doubts([result])[0][1]


def test_the_handout_is_the_same_whatever_the_answers_are(course, changed):
    def handout(assignment):
        return release.handout_files(prepare(assignment, grading=False))

    files = handout(Course(course).assignment("week"))
    other = changed("np.full(3, actual))", "np.full(3, actual)) + 1")
    edit(other.pool_file, 'answer = "c"\nexplanation = "Every', 'answer = "a"\nexplanation = "No')
    assert handout(other) == files
    assert "two_halves" not in repr(msgspec.msgpack.decode(files[SPEC]))


def test_a_student_sees_their_questions_in_the_terminal(course, grader, tmp_path):
    run(course, "release", "week", "--out", tmp_path)

    def shown():
        command = [sys.executable, "check.pyz", "--quiz"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    assert (done := shown()).returncode == 1
    assert done.stdout.startswith("Your id is missing.")
    edit(tmp_path / "week.py", '"student_id": None', '"student_id": "Ada"')
    words = " ".join(shown().stdout.split())
    for name, asked in paper(grader.spec.questions, "ada").items():
        assert f"{name} {asked.text}" in words
        assert all(
            f"{c}) {choice}" in words for c, choice in zip("abc", asked.choices, strict=False)
        )


def test_a_class_is_reported_revealed_and_appealed_by_question(course, grader, tmp_path):
    work, out, students = tmp_path / "work", tmp_path / "out", [f"s{n}" for n in range(8)]
    work.mkdir()
    for student in students:
        table = solved(grader.spec, student)
        table |= {"by_hand": f"{round(table['by_hand'] * 3)}", "one_large_miss": "It rises by 20"}
        (work / f"{student}.py").write_text(f"quiz_answers = {table!r}")
    shutil.copy(work / "s0.py", work / "copier.py")

    def scores():
        return [json.loads((out / f"results/{s}.json").read_text())["score"] for s in students]

    said = run(course, "grade", "week", work, "--out", out, "--jobs", 1)
    assert "s0: Shares the id 's0' with copier." in said
    asked = [paper(grader.spec.questions, student)["one_large_miss"] for student in students]
    assert scores() == [2 * each.text.startswith("Each") for each in asked]
    report = (out / "report.html").read_text()
    assert "<b>100%</b> <small>gave</small> 3 × the right answer" in report
    assert all(f"one_large_miss.{s}" in report for s in ("original", "all_worse", "two_halves"))
    assert "The misses are" not in (out / "feedback/s0.html").read_text()

    assert "other letters" in run(course, "accept", out, "one_large_miss", "c", code=1)
    assert "Give a formula" in run(course, "accept", out, "by_hand", "13", code=1)
    assert "not a formula" in run(course, "accept", out, "by_hand", "9 ** 9 ** 9", code=1)
    run(course, "accept", out, "one_large_miss.two_halves", "it rises by 20")
    assert scores() == [2 * (not each.text.startswith("One")) for each in asked]
    run(course, "accept", out, "one_large_miss", "It rises by 20")
    run(course, "accept", out, "by_hand", "3 * answer")
    assert set(scores()) == {3}
    run(course, "accept", out, "one_large_miss", "It rises by 20", "--undo")

    run(course, "grade", "week", work, "--out", out, "--jobs", 1, "--reveal")
    for student, each in zip(students, asked, strict=True):
        page = (out / f"feedback/{student}.html").read_text()
        right = solved(grader.spec, student)["one_large_miss"]
        assert each.text in page
        assert f"({right}) {each.choices['abc'.index(right)]}</dd>" in page
        assert re.search(r"The misses are \d+, \d+, \d+, and|It is 13 / 3", page)


def test_gradescope_holds_back_the_marks_and_tells_staff_of_a_foreign_id(course, grader, tmp_path):
    run(course, "release", "week", "--gradescope", tmp_path / "bundle.zip")
    root = tmp_path / "root"
    zipfile.ZipFile(tmp_path / "bundle.zip").extract("assignment.msgpack", root / "source")
    release.write(
        {
            "submission/week.py": f"quiz_answers = {solved(grader.spec, 'bob')!r}".encode(),
            "submission_metadata.json": b'{"users": [{"email": "ada@example.org", "name": "A"}]}',
        },
        root,
    )

    assert gradescope.run(root) == 0
    report = json.loads((root / "results/results.json").read_text())
    assert report["score"] == 3
    assert "handed in under another" in report["extra_data"]["quiz_doubts"][0]
    text = paper(grader.spec.questions, "bob")["by_hand"].text
    assert [t["visibility"] for t in report["tests"] if text in t["output"]] == ["after_published"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[by_hand.", "[by_foot.", "by_foot is not a graded question"),
        ("[by_hand.three_misses]", "[by_hand]", "is not a scenario"),
        ('"It rises by 4", ', "", "two_halves needs 3 choices"),
        ('answer = "c"', "", "all_worse needs either `answer` or `code`"),
        ('answer = "c"', 'answer = "d"', "one_large_miss.all_worse is malformed"),
        ("is {actual}.", "is {answer}.", "needs actual both in"),
        ("{misses}", "{misses:.2f}", "a brace that holds no plain name"),
        ("[6, 7, 8, 10]", str(list(range(200))), "over 500 variants"),
        ("answer = mean", "result = mean", "by_hand.three_misses fails: .*answer"),
        ("misses = [", "misses = [[", "by_hand.three_misses fails: .*never closed"),
        ("np.full(3, actual)", "np.nan", "with actual = 6 with predicted = 2, 5, 14 is malformed"),
    ],
)
def test_a_slip_in_the_pool_is_named(grader, changed, old, new, said):
    with pytest.raises(AuthorError, match=said):
        compiled(changed(old, new), grader)


def compiled(assignment, grader):
    """The quiz alone, which is quicker than the whole assignment."""
    questions, composer = quiz_pool.questions(assignment), Composer(assignment)
    wordings = quiz_key.wordings(assignment, questions)
    spec = msgspec.structs.replace(grader.spec, questions=questions, wordings=wordings)
    with composer.session(grader.sandbox) as session:
        plain = quiz_key.keys(assignment, session)
        return spec, quiz_pool.keys(assignment, plain, composer, session)


@pytest.mark.parametrize("name", ["linear_regression", "model_fitting"])
def test_a_released_assignment_has_a_sound_pool_that_one_line_switches_on(grader, tmp_path, name):
    own = courses.init(tmp_path)
    assert not variants.are_used(quiz_pool.questions(own.assignment(name)))
    edit(own.assignment(name).public / "assignment.toml", "", "quiz_variants = true\n")
    spec, keys = compiled(own.assignment(name), grader)
    assert list(quiz_slips(spec, keys)) == []
    assert min(len(key.variants) for key in keys.values()) >= 3


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("", "", None),
        ('"It rises by 4"', '"It rises by 2"', "cannot be told from another"),
        ('"It rises by 4"', '"None of the above"', "in another order"),
        ('answer = "c"', 'answer = "b"', "right for every variant of one_large_miss"),
        ('answer = "c"', 'answer = "c"\nalso_accept = ["a", "b"]', "accepts every choice"),
        ("code =", "tolerance = 3\ncode =", "its tolerance lets"),
        ("np.full(3, actual))", "np.full(3, actual)) / 2", "but has other answers"),
    ],
)
def test_the_audit_checks_what_each_variant_claims(grader, changed, old, new, said):
    found = list(quiz_slips(*compiled(changed(old, new), grader)))
    assert said in found[0] if said else not found


def test_right_choices_that_always_come_first_are_refused(grader, changed):
    more = '[one_large_miss.n{}]\ntext = "?"\nanswer = "a"\nexplanation = "."\n'
    with pytest.raises(AuthorError, match=r"is \(a\) in 7 of 9"):
        compiled(changed("", "".join(map(more.format, range(6)))), grader)
