"""The second bundled assignment: its audit, the course's figures, and how plots are judged."""

import re
import textwrap
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json
from nbclient import NotebookClient

from autograder.checks.caller import Step
from autograder.checks.failure import CheckFailed
from autograder.checks.plots import panels
from autograder.checks.running import replay_example
from autograder.course import lesson
from autograder.course.course import BUNDLED, Course
from autograder.course.prepare import policy, prepare
from autograder.course.samples import Composer
from autograder.diagnosis import wrong_plots
from autograder.evaluation.judge import Judge
from autograder.loading.plan import Plan
from autograder.reports import plot
from autograder.results.model import Failure, PartResult
from autograder.sandbox import canary, wire
from autograder.sandbox.session import Session
from autograder.sources import Cell, Source
from autograder.values.codec import decode_trusted

COURSE_DATA = Path(__file__).parents[3] / "shared" / "data"

# What each plot's body may start from.
OPENINGS = {
    "plot_fit": "def plot_fit(x, y, theta, x_label, y_label):\n    h = theta[0] + theta[1] * x",
    "plot_cost": "def plot_cost(J):\n    x_label, y_label = 'step', 'cost'",
    "plot_contours": """def plot_contours(X, y, A, B):
    x_label, y_label = 'theta0', 'theta1'
    J = np.array([[compute_cost(X, y, np.array([a, b])) for a in A] for b in B])""",
}
LABELS = "plt.xlabel(x_label); plt.ylabel(y_label)"
HOSTILE = "</text><script>&张\x00"
UPHILL = "def compute_gradient(X, y, theta):\n    return X.T @ (y - X @ theta) / len(y)\n"


@pytest.fixture(scope="module")
def fitting(private_state):
    return Course(BUNDLED).assignment("model_fitting")


@pytest.fixture(scope="module")
def judge(fitting):
    prepared = prepare(fitting)
    with canary.best_available(policy(fitting, "landlock")) as sandbox:
        yield Judge(prepared.spec, prepared.checks, sandbox, prepared.secrets)


@pytest.fixture(scope="module")
def grade(fitting, judge):
    """The parts of `code`, with the reference's own for whatever it does not define."""
    composer = Composer(fitting)

    def parts(code, *only, by=judge):
        result = by.result("student", composer.sources(composer.cells(code)), only=only)
        assert result.status == "graded", result.message
        return result.parts

    return parts


@pytest.fixture(scope="module")
def outputs(quick_cli, fitting, tmp_path_factory):
    """Those of a demo before and after its function is brought, and of a wrong plot's check."""
    folder = tmp_path_factory.mktemp("handout")
    quick_cli("release", "model_fitting", "--out", folder)
    notebook = nbformat.read(folder / "model_fitting.ipynb", 4)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    demo = next(source for source in code if "J_before" in source)
    above = [s for s in code[: code.index(demo)] if not s.startswith(("check(", "if ready("))]
    cost, gradient = (
        next(cell for cell in Composer(fitting).cells() if f"def {name}(" in cell)
        for name in ("compute_cost", "compute_gradient")
    )
    wrong = plotting("plot_fit", "plt.scatter(x, y)", f"plt.xlabel({HOSTILE!r})")
    cells = [*above, gradient, demo, cost, demo, wrong, "check('plot_fit')"]
    notebook.cells = list(map(nbformat.v4.new_code_cell, cells))
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    return [notebook.cells[n].outputs for n in (-5, -3, -1)]


def plotting(function, *lines):
    return OPENINGS[function] + "\n" + textwrap.indent("\n".join(lines), "    ") + "\n"


def test_the_audit_is_clean(cli, fitting):
    assert "model_fitting: clean" in cli("audit", "model_fitting").stdout
    assert len(fitting.right) >= 15
    assert len({sample.name for sample in fitting.mistakes}) >= 70


def test_the_stubs_have_not_drifted(fitting):
    for name, text in lesson.stubs(fitting).items():
        assert (fitting.public / name).read_text("utf-8") == text


def test_the_notebook_shows_a_wrong_plot_with_its_label_as_text(outputs):
    *printed, picture = outputs[2]
    assert "In your plot, there is no line." in "".join(each.text for each in printed)
    texts = set(ElementTree.fromstring(picture.data["image/svg+xml"]).itertext())
    assert {"Yours", "Expected", "</text><script>&张\ufffd"} <= texts


def test_a_demo_waits_for_the_function_that_is_brought(outputs):
    blank, filled = outputs[0][0].text, outputs[1][0].text
    assert blank.startswith("Copy your compute_cost") and "Still to do" not in blank
    assert "your slope predicts" in filled


@pytest.mark.skipif(not COURSE_DATA.is_dir(), reason="the course's own data is not redistributed")
def test_the_reference_reproduces_the_courses_figures(fitting, tmp_path):
    solution = {}
    exec("\n\n".join(Composer(fitting).cells()), solution)
    load, with_ones, descend = (solution[n] for n in ("load_data", "add_intercept", "descend"))

    def assert_rounds_to(value, figures, decimals):
        np.testing.assert_allclose(value, figures, rtol=0, atol=0.51 * 10.0**-decimals)

    def side_by_side(exercise):
        """These come as one file of features and another of targets."""
        halves = [(COURSE_DATA / f"{exercise}{v}.dat").read_text().splitlines() for v in "xy"]
        (tmp_path / exercise).write_text("\n".join(map(" ".join, zip(*halves, strict=True))))
        return tmp_path / exercise

    X, y = load(COURSE_DATA / "ex1data1.txt")
    theta, costs = descend(with_ones(X), y, np.zeros(2), 0.01, 0, 1500)
    assert_rounds_to(costs[0], 32.0727, 4)
    assert_rounds_to(theta, [-3.630291, 1.166362], 6)
    assert solution["judge_history"](costs, 1e-9) == "slow"
    theta, costs = descend(with_ones(X), y, theta, 0.02, 1e-14, 20_000)
    assert_rounds_to(theta, [-3.8958, 1.1930], 4)
    assert solution["judge_history"](costs, 1e-9) == "converged"

    X, y = load(side_by_side("ex2"))
    assert_rounds_to(
        descend(with_ones(X), y, np.zeros(2), 0.07, 0, 1500)[0], [0.75015, 0.063883], 6
    )

    for path in (COURSE_DATA / "ex1data2.txt", side_by_side("ex3")):
        X, y = load(path)
        scaled, mu, span = solution["scale_by_range"](X)
        theta = descend(with_ones(scaled), y, np.zeros(3), 1.0, -np.inf, 2000)[0]
        assert_rounds_to(theta[0], 340_412.66, 2)
        assert_rounds_to(theta[1:] / span, [139.2107, -8738.0191], 4)
        assert_rounds_to(solution["predict"](np.array([1650, 3]), theta, mu, span), 293_081.46, 2)


@pytest.mark.parametrize(
    ("function", "body"),
    [
        ("plot_fit", "plt.scatter(x, y); plt.show(); plt.plot(x, y, 'x', x, h)"),
        ("plot_fit", "plt.scatter(x, y); plt.show(block=False); plt.plot(x, h)"),
        ("plot_fit", "plt.scatter(x, y); plt.axline((0, theta[0]), (1, theta.sum()))"),
        ("plot_cost", "plt.stairs(J)"),
        ("plot_cost", "plt.plot(np.log(J)); y_label = 'log J'"),
        ("plot_contours", "plt.contour(A, B, J, np.logspace(-3, 0, 20))"),
        ("plot_contours", "plt.contour(A, B, np.log(J), 200)"),
    ],
)
def test_a_right_plot_passes(grade, function, body):
    part = grade(plotting(function, body, LABELS), function)[function]
    assert part.status == "passed", part.message


@pytest.mark.parametrize(
    ("function", "body", "told"),
    [
        ("plot_fit", "pass", "Nothing was drawn"),
        ("plot_fit", "plt.plot(x, y, 'o', x, h); plt.clf()", "Nothing was drawn"),
        ("plot_fit", "plt.plot(x, h)", "a marker at each example.*no markers"),
        ("plot_fit", "plt.plot(x, y, 'o', alpha=0); plt.plot(x, h)", "no markers"),
        ("plot_fit", "plt.plot(x[1:], y[1:], 'o', x, h)", "Markers missing: 1 of 5"),
        ("plot_fit", "plt.scatter(x, y)", "across all.*there is no line"),
        ("plot_fit", "plt.plot(x, y, 'o-')", "no line runs straight"),
        ("plot_fit", "plt.plot(x, y, 'o', x, h + 2)", "right slope, but is too high by 2.$"),
        ("plot_fit", "plt.scatter(x, y); plt.axhline(3)", "has a slope of 0. The"),
        ("plot_fit", "plt.plot(x, y, 'o', x[x > x.mean()], h[x > x.mean()])", "It should run"),
        ("plot_fit", "plt.plot(x, y, 'o', x, h); plt.xlim(2, 8)", "limits hide.*from 2 to 8"),
        ("plot_cost", "plt.plot(J[:100])", "every cost.*0 to 99.*0 to 109"),
        ("plot_cost", "plt.plot(sorted(J, reverse=True))", "every cost.*a point at"),
        ("plot_cost", "plt.plot(np.log(J))", "every cost.*a point at"),
        # Counting from 1 differs from the reference too, but is not at fault.
        ("plot_cost", "plt.plot(range(1, len(J) + 1), J); plt.ylim(0, 9)", "vertical axis runs"),
        ("plot_contours", "plt.imshow(J)", "have contours.*no contours"),
        ("plot_contours", "plt.axes(projection='3d').contour(A, B, J)", "be flat.*no contours"),
        ("plot_contours", "plt.contour(A, B, J, [30, 60])", "three or more.*levels"),
        ("plot_contours", "plt.contour(A, B, J, [1e4, 1e5, 1e6])", "never reaches.*0 of the 3"),
        ("plot_contours", "plt.contour(A, B, J[::-1])", "the same all along.*crosses"),
        ("plot_contours", "plt.contour(A[:20], B, J[:, :20])", "span the given.*leaves out"),
    ],
)
def test_a_wrong_plot_earns_nothing_and_is_told_why(grade, function, body, told):
    part = grade(plotting(function, body, LABELS), function)[function]
    assert (part.score, part.mistake) == (0, None)
    assert re.search(told, part.failure.problem, re.DOTALL)
    [figure] = plot.figures(part)
    assert "Expected" in ElementTree.fromstring(figure.svg()).itertext()


def test_a_slope_that_is_barely_wrong_is_told_in_figures_and_enlarged(grade):
    body = "plt.plot(x, y, 'o', x, h + 0.002 * theta[1] * x)"
    part = grade(plotting("plot_fit", body, LABELS), "plot_fit")["plot_fit"]
    own, other = map(float, re.findall(r"slope \w+ (\d+\.\d+)", part.failure.problem))
    assert own / other == pytest.approx(1.002, abs=6e-4)
    assert "Yours minus expected" in plot.figures(part)[0].svg()


NUMBERS = st.floats() | st.sampled_from([0.0, 1.0, 5e-324, 1e299, 1.7e308])
POINTS = st.lists(st.tuples(NUMBERS, NUMBERS), max_size=4)
CURVES = st.lists(POINTS, max_size=2)
CHANGES = {"marks": POINTS, "lines": CURVES, "endless": CURVES, "contours": CURVES}
CHANGES |= dict.fromkeys(("x_view", "y_view"), st.tuples(NUMBERS, NUMBERS))


@pytest.mark.parametrize(
    "name", ["fit_shows_data_and_line", "cost_shows_history", "contours_follow_cost"]
)
@settings(max_examples=40)
@given(change=st.fixed_dictionaries({}, optional=CHANGES | {"title": st.text()}))
def test_any_plot_can_be_explained_and_drawn(judge, name, change):
    [check] = [check for check in judge.checks if check.name == f"test_{name}"]
    recorded = judge.spec.practice[check.name]
    example = recorded.examples[0]
    request, right = example.answers[0].request, example.answers[0].outcome
    outcome = wire.encode_outcome(wire.Outcome([wire.outcome(right).value[0] | change]))
    rerun = partial(replay_example, judge.spec.manifest, check, recorded, example)
    fact, pictures = wrong_plots.explain(example, [Step(request, outcome)], rerun)
    part = PartResult("failed", 0, 1, failure=Failure(str(fact), pictures=pictures))
    [figure] = plot.figures(json.decode(json.encode(part), type=PartResult))
    assert "Expected" in ElementTree.fromstring(figure.svg()).itertext()


def test_the_plot_of_a_hidden_input_is_shown_only_when_revealed(judge, grade):
    check = judge.spec.practice["test_cost_shows_history"]
    firsts = [float(h[0]) for e in check.examples for h in decode_trusted(e.arguments)["histories"]]
    code = plotting("plot_cost", f"plt.plot(J if J[0] in {firsts} else J[::-1])", LABELS)
    hidden = grade(code, "plot_cost")["plot_cost"].failure
    assert hidden.pictures is None and "In your plot" not in hidden.problem
    revealing = Judge(judge.spec, judge.checks, judge.sandbox, judge.secrets, reveal=True)
    shown = grade(code, "plot_cost", by=revealing)["plot_cost"].failure
    assert shown.pictures and "In your plot" in shown.problem


@pytest.mark.parametrize(
    "ending",
    [
        "plt.xlabel('x_label'); plt.ylabel('y_label')",
        f"plt.show(); {LABELS}",
        "ax = plt.gca(); plt.show(); ax.set(xlabel=x_label, ylabel=y_label)",
        "plt.xlabel, plt.ylabel = x_label, y_label",
    ],
)
def test_missing_labels_cost_only_their_point(grade, ending):
    code = plotting("plot_fit", "plt.plot(x, y, 'o', x, h)", ending)
    parts = grade(code, "plot_fit", "plot_cost")
    assert (parts["plot_fit"].score, parts["plot_cost"].status) == (4, "passed")


@pytest.mark.parametrize("field", ["marks", "lines", "x_view", "levels", "unknown"])
def test_a_garbled_description_of_a_plot_is_a_miss(field):
    panel = {"marks": [[1, 2]], "lines": [], "endless": [], "contours": []}
    panel |= {"levels": 0, "levels_shown": 0, "x_view": [0, 1], "y_view": [0, 1]}
    panel |= {"x_label": "", "y_label": "", "title": ""}
    assert panels([panel])[0].has_marks([1, 2])
    with pytest.raises(CheckFailed):
        panels([panel | {field: "garbled"}])


@pytest.mark.parametrize(
    ("opening", "is_blank"),
    [
        ("plt.gca()", True),
        ("plt.figure('named', figsize=(9, 3)).subplots_adjust(left=0.3)", True),
        ("plt.subplots(2, 2, sharey=True); plt.subplot(221); plt.twinx()", True),
        ("plt.subplots(subplot_kw={'xlim': (0, 1)})", False),
        ("plt.figure(dpi=50)", False),
        ("plt.figure(); plt.rcParams['axes.xmargin'] = 0.4", False),
    ],
)
def test_an_inherited_figure_is_just_like_a_new_one(judge, opening, is_blank):
    code = f"""
import matplotlib.pyplot as plt
from autograder.sandbox.child import blanks, figures

def draw(inherit):
    before = len(blanks._axes)
    if not inherit:
        blanks._figures.clear()
    with figures.watching() as gallery:
        {opening}
        plt.plot([1, 5, 2], 'o-')
        every = plt.gcf().axes
        seen = [gallery.panels(), plt.get_figlabels(), [a.bbox.bounds for a in every]]
    return repr(seen), len(blanks._axes) < before
"""
    plan = Plan((Source("draw.py", (Cell(None, code),)),), {"draw": ("draw",)})

    def drawn(inherit):
        with Session(judge.sandbox, plan, 10, judge.spec.libraries) as session:
            [reply] = session.run("draw", [wire.request("draw", "call", [inherit])])
        return wire.outcome(reply).value

    # A server makes blanks only once it has forked a few children.
    new, *_ = (drawn(inherit=False) for _ in range(3))
    assert drawn(inherit=True) == (new[0], is_blank)


def test_a_wrong_helper_blocks_the_joint_part_and_spares_its_caller(grade):
    parts = grade(UPHILL)
    assert (parts["descend"].status, parts["predictions"].status) == ("passed", "blocked")
    assert "compute_gradient" in parts["predictions"].message
    assert grade(UPHILL, "predictions")["predictions"].status == "blocked"


def test_a_wrong_helper_that_does_no_harm_blocks_nothing(grade):
    parts = grade("""
def judge_history(cost_history, tolerance):
    return "slow"

def predict(x, theta, mu, span):
    print(judge_history([2, 1], 0.1))
    return theta[0] + theta[1:] @ ((x - mu) / span)
""")
    assert [name for name, part in parts.items() if part.status != "passed"] == ["judge_history"]


def test_an_uphill_gradient_does_not_excuse_a_descent_without_a_loop(grade):
    one_step = """
def descend(X, y, theta, alpha, tolerance, max_iters):
    moved = theta - alpha * compute_gradient(X, y, theta)
    return moved, [compute_cost(X, y, moved)]
"""
    assert grade(UPHILL + one_step, "descend")["descend"].score == 0
