import math

import cases
import numpy as np
import pytest
from hypothesis import example, given

from autograder.checks import agrees, check, expect, rule_out

# A central difference is off by about ε² and by rounding. For the allowed ε, both are far less.
MEASURED = 1e-5

points = cases.generators.map(lambda rng: rng.uniform(-2, 2, rng.integers(2, 5)).round(1))


def sum_of_cubes(theta):
    return sum(value**3 for value in theta)


def wave_of_sum(theta):
    return math.sin(sum(theta))


def steep_bowl(theta):
    return 1e6 * sum(value**2 for value in theta)


def expect_slopes(got, want):
    """Each student picks their own ε, so a mistake is known by its kind and not by its numbers."""
    if not agrees(got, want, atol=MEASURED):
        size, right_size = math.hypot(*abs(got)), math.hypot(*want)
        rule_out("slopes-all-zero", len(got) and size == 0)
        tiny = 0 < size < 0.003 * right_size
        rule_out("slopes-not-divided", tiny and agrees(got / size, want / right_size, atol=1e-4))
    expect(got, want, "The gradient", atol=MEASURED)


@check("numerical_gradient", points=7, examples=2)
@pytest.mark.parametrize("f", [sum_of_cubes, wave_of_sum])
@given(theta=points)
@example(theta=np.array([1.0, 0.0, -2.0]))
@example(theta=np.array([0.5]))
def test_slopes(student, reference, f, theta):
    """The slopes of any function are measured."""
    expect_slopes(student.numerical_gradient(f, theta), reference.numerical_gradient(f, theta))


@check("numerical_gradient", points=3)
def test_bottom_of_bowl(student):
    """At the bottom of a steep bowl, every slope is zero."""
    slopes = student.numerical_gradient(steep_bowl, np.zeros(3))
    expect(slopes, np.zeros(3), "The gradient", atol=MEASURED)


@check("agreement", points=5, examples=2)
@given(problem=cases.problems)
def test_gradients_agree(student, reference, problem):
    """The measured slopes of the cost agree with the gradient."""
    X, y, theta = problem
    derived = student.logistic_gradient(X, y, theta)
    want = reference.logistic_gradient(X, y, theta)
    expect(derived, want, "The gradient", atol=cases.SLOPE_ERROR)
    measured = student.numerical_gradient(
        lambda at: student.logistic_cost(X, y, np.array(at)), theta
    )
    expect(measured, derived, "The measured gradient", atol=MEASURED)
