"""The audit, and `release`, fail when they should, and say why."""

import pytest

from autograder.course.release import write

CHECKS, MANIFEST = "assignments/twice/test_public.py", "assignments/twice/assignment.toml"
REFERENCE, SAMPLES = "solutions/twice/twice.py", "solutions/twice"
COMPARISON = "expect(student.twice(x), reference.twice(x))"
FILES = {
    MANIFEST: 'title = "Twice"\nrequirements = []\ncpu_seconds = 0.3\n[functions.twice]\n',
    CHECKS: f"""
from hypothesis import given, strategies as st
from autograder.checks import check, expect, expect_equal, rule_out

@check("twice", points=4, examples=4)
@given(x=st.integers(3, 99))
def test_twice(student, reference, x):
    "It doubles."
    {COMPARISON}
""",
    REFERENCE: """
def twice(x):
    ### BEGIN SOLUTION
    return x + x
    ### END SOLUTION
""",
}
EDGE = """
@check("twice", points=2, edge=True)
def test_zero(student):
    "It doubles 0."
    expect(student.twice(0), 0)
"""


def mistake(body):
    return f'"""A title.\n\nA hint.\n"""\n\n\ndef twice(x):\n    {body}\n'


def edited(name, old, new):
    return {name: FILES[name].replace(old, new)}


@pytest.fixture
def course(tmp_path, quick_cli):
    def make(changes):
        write({name: text.encode() for name, text in (FILES | changes).items()}, tmp_path)
        quick_cli("build", "--course", tmp_path)
        return tmp_path

    return make


@pytest.fixture
def audit(quick_cli):
    return lambda course, code: (
        quick_cli("audit", "--jobs", 1, "--course", course, code=code).output
    )


def test_it_is_clean_until_the_stubs_are_out_of_date(course, audit):
    folder = course({f"{SAMPLES}/mistakes/square.py": mistake("return x * x")})
    assert "twice: clean" in audit(folder, 0)
    (folder / "assignments/twice/twice.py").write_text("# Edited by hand.\n")
    assert "twice.py is out of date" in audit(folder, 1)


def test_each_fault_of_the_samples_and_the_manifest_is_listed(course, audit):
    changes = {
        f"{SAMPLES}/right/not_right.py": "def twice(x):\n    return 3 * x\n",
        f"{SAMPLES}/mistakes/harmless.py": mistake("return 2 * abs(x)"),
        f"{SAMPLES}/mistakes/square.py": mistake("return x * x"),
        f"{SAMPLES}/mistakes/power.py": mistake("return x**2"),
        CHECKS: FILES[CHECKS] + EDGE,
        REFERENCE: FILES[REFERENCE] + '\n# %% tags=["demo"]\nimport scipy\n',
    }
    said = audit(course(changes), 1)
    for where in ("at home", "in grading"):
        assert f"right/not_right.py, {where}, fails twice" in said
        assert f"mistakes/harmless.py, {where}, passes every check" in said
        assert f"mistakes/square.py, {where}, fails twice, but is not recognised" in said
    assert "The edges of twice are worth more than a fifth" in said
    assert "The handout imports scipy" in said


def test_a_loose_check_lets_a_mutant_through(course, audit):
    loose = edited(CHECKS, COMPARISON, "assert student.twice(x) >= reference.twice(x)")
    assert "This mutant passes, yet changes a result: return x * x" in audit(course(loose), 1)


@pytest.mark.parametrize("law", ["student.twice(x) >= x", "student.twice(x) % 2 == 0"])
def test_properties_that_need_no_work_are_found_out(course, audit, law):
    said = audit(course(edited(CHECKS, COMPARISON, f"assert {law}")), 1)
    assert "The checks of twice can be passed by" in said


def test_properties_alone_are_enough_if_they_need_work(course, audit):
    assert "clean" in audit(
        course(edited(CHECKS, COMPARISON, "assert student.twice(x) / 2 == x")), 0
    )


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({f"{SAMPLES}/mistakes/loops.py": mistake("while True: pass")}, "mistakes/loops.py"),
        (
            {f"{SAMPLES}/mistakes/square.py": mistake("return x * x")}
            | edited(CHECKS, COMPARISON, f"rule_out('sqaure', False); {COMPARISON}"),
            "sqaure",
        ),
        # Two generators are never equal, so even the reference fails such a check.
        (
            edited(REFERENCE, "return", "yield") | edited(CHECKS, "expect(", "expect_equal("),
            "the reference fails",
        ),
    ],
    ids=["a mistake that loops", "a misspelt rule_out", "generators compared"],
)
def test_release_stops_and_names_the_slip(course, quick_cli, changes, told):
    folder = course(changes)
    done = quick_cli("release", "twice", "--out", folder / "handout", "--course", folder, code=1)
    assert told in done.output
    assert not (folder / "handout").exists()


def test_a_hidden_check_that_is_stricter_is_named(course, audit):
    third = FILES[CHECKS].replace("student.twice(x)", "student.twice(x / 7)")
    strict = third.replace("reference.twice(x)", "reference.twice(x / 7)")
    changes = {
        CHECKS: strict.replace("/ 7))", "/ 7), rtol=1e-2)"),
        f"{SAMPLES}/test_hidden.py": strict.replace("test_twice", "test_exactly"),
    }
    assert "The hidden check test_exactly is stricter" in audit(course(changes), 1)
