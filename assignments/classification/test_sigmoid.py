import cases
import numpy as np
from hypothesis import example, given

from autograder.checks import check, expect, expect_unchanged


def margins(shape):
    return cases.generators.map(lambda rng: rng.uniform(-6, 6, shape).round(1))


@check("sigmoid", points=4, examples=3)
@given(z=margins(4))
@example(z=np.array([-12.0, -0.5, 0.0, 2.0, 12.0]))
def test_sigmoid_values(student, reference, z):
    """Each margin becomes its probability."""
    expect(student.sigmoid(z), reference.sigmoid(z), "The probability", scale=1)


@check("sigmoid", points=4, examples=1)
@given(z=margins((2, 3)))
@example(z=1.5)
@example(z=-2.0)
@example(z=np.array([0.5]))
@example(z=np.array([[-1.0], [2.0]]))
@example(z=np.arange(-3.0, 5.0).reshape(2, 2, 2))
def test_sigmoid_any_shape(student, reference, z):
    """A number, or an array of any shape, gives a result of that shape."""
    result = student.sigmoid(z)
    expect(result, reference.sigmoid(z), "The probability", scale=1)
    assert np.shape(result) == np.shape(z), "The result should have the same shape as z."


@check("sigmoid", points=1, edge=True, mistake="sigmoid-overflows")
def test_sigmoid_far_out(student):
    """Far from zero, the probability is 0 or 1."""
    expect(student.sigmoid(np.array([-1000.0, 1000.0])), [0.0, 1.0], "The probability", atol=1e-6)


@check("sigmoid", points=1, edge=True)
def test_sigmoid_leaves_z(student):
    """The arguments are left unchanged."""
    expect_unchanged(student.sigmoid, np.array([-1.0, 0.5, 2.0]))
