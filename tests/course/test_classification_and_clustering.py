"""The samples of both assignments get their verdicts. `autograder audit` also tries mutants."""

import pytest

from autograder.audit.cases import basic_cases, complaint, sample_cases
from autograder.audit.slips import slips
from autograder.course.course import BUNDLED, Course
from autograder.course.prepare import policy, prepare
from autograder.course.samples import Composer
from autograder.evaluation.judge import Judge
from autograder.sandbox import canary


@pytest.fixture(scope="module", params=["classification", "clustering"])
def graded(request, private_state):
    prepared = prepare(Course(BUNDLED).assignment(request.param))
    with canary.best_available(policy(prepared.assignment, "landlock")) as sandbox:
        yield prepared, Judge(prepared.spec, prepared.checks, sandbox, prepared.secrets)


def test_every_sample_gets_its_verdict(graded):
    prepared, judge = graded
    assignment = prepared.assignment
    assert len(assignment.right) >= 10
    assert len(assignment.mistakes) >= 20
    assert all(len(q.variants) >= 3 for q in prepared.spec.questions.values() if q.graded)
    assert list(slips(prepared)) == []
    # One form of each, to save time.
    cases = {case.mistake: case for case in sample_cases(assignment)}.values()
    assert {case.label: found for case in cases if (found := complaint(judge, case))} == {}


def test_at_home_every_part_of_a_stub_is_still_to_do(graded):
    prepared, judge = graded
    public = [check for check in prepared.checks if not check.hidden]
    home = Judge(prepared.spec, public, judge.sandbox)
    stubs = [case for case in basic_cases(prepared.assignment) if case.expected == "zero"]
    statuses = {p.status for s in stubs for p in home.result("s", s.sources).parts.values()}
    assert statuses - {"blocked"} == {"unattempted"}


def test_a_wrong_plot_is_explained_though_its_checks_never_ask_the_reference():
    prepared = prepare(Course(BUNDLED).assignment("clustering"))
    composer, samples = Composer(prepared.assignment), prepared.assignment.mistakes
    forms = {sample.name: sample.forms[0] for sample in samples}
    with canary.best_available(policy(prepared.assignment, "landlock")) as sandbox:
        home = Judge(prepared.spec, [c for c in prepared.checks if not c.hidden], sandbox)
        for mistake, told in {
            "plot-all-together": "panels is 1 in your plot",
            "plot-centroid-wrong": "there is no marker at",
            "plot-no-titles": "In your panel 1, there is no title.",
            "plot-rows-joined": "In your panel 1, there is no marker at",
        }.items():
            sources = composer.sources(composer.cells(forms[mistake]))
            part = home.result("s", sources, only=["plot_clusters"]).parts["plot_clusters"]
            assert told in part.failure.problem
            assert len(part.failure.pictures.pairs) > 1
