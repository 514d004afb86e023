"""The bundled assignment, its data and its audit."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from autograder.course.course import BUNDLED

COURSE_DATA = Path(__file__).parents[3] / "shared" / "data"


def test_the_audit_is_clean(cli, assignment):
    assert "linear_regression: clean" in cli("audit", "linear_regression").stdout
    assert len(assignment.right) >= 30
    assert len({sample.name for sample in assignment.mistakes}) >= 50


def test_the_data_sets_are_what_the_seeded_script_makes(tmp_path):
    runpy.run_path(str(BUNDLED / "data" / "generate.py"))["generate"](tmp_path)
    made = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    kept = [
        path for path in (BUNDLED / "data").iterdir() if path.suffix in (".txt", ".dat", ".csv")
    ]
    assert made == {path.name: path.read_bytes() for path in kept}


@pytest.mark.skipif(not COURSE_DATA.is_dir(), reason="the course's own data is not redistributed")
def test_the_reference_reproduces_the_courses_figures(work):
    solution = {}
    exec(work(), solution)
    cost, descent = solution["compute_cost"], solution["gradient_descent"]
    normalize, normal = solution["feature_normalize"], solution["normal_eqn"]

    def with_ones(features):
        return np.column_stack([np.ones(len(features)), features])

    def assert_rounds_to(value, figures, decimals):
        np.testing.assert_allclose(value, figures, rtol=0, atol=0.51 * 10.0**-decimals)

    x, y = np.loadtxt(COURSE_DATA / "ex1data1.txt", delimiter=",", unpack=True)
    assert_rounds_to(cost(with_ones(x), y, np.zeros(2)), 32.0727, 4)
    assert_rounds_to(cost(with_ones(x), y, np.array([-1.0, 2])), 54.2425, 4)
    assert_rounds_to(descent(with_ones(x), y, np.zeros(2), 0.01, 1500)[0], [-3.630291, 1.166362], 6)
    assert_rounds_to(normal(with_ones(x), y), [-3.8958, 1.1930], 4)

    houses = np.loadtxt(COURSE_DATA / "ex1data2.txt", delimiter=",")
    theta = normal(with_ones(houses[:, :2]), houses[:, 2])
    assert_rounds_to(theta, [89597.9095, 139.2107, -8738.0191], 4)
    assert_rounds_to(theta @ [1, 1650, 3], 293_081.46, 2)

    x, y = np.loadtxt(COURSE_DATA / "ex2x.dat"), np.loadtxt(COURSE_DATA / "ex2y.dat")
    assert_rounds_to(descent(with_ones(x), y, np.zeros(2), 0.07, 1500)[0], [0.750150, 0.063883], 6)

    x, y = np.loadtxt(COURSE_DATA / "ex3x.dat"), np.loadtxt(COURSE_DATA / "ex3y.dat")
    scaled = normalize(x)[0]
    assert_rounds_to(normal(with_ones(scaled), y), [340412.66, 109447.80, -6578.35], 2)
    with_ddof_1 = scaled * np.sqrt(1 - 1 / len(y))
    assert_rounds_to(normal(with_ones(with_ddof_1), y), [340412.66, 110631.05, -6649.47], 2)
