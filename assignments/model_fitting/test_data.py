import inputs as i
import numpy as np
from hypothesis import given

from autograder.checks import File, check, expect

COMMAS = [(3, 2, "commas"), (4, 3, "commas", ".dat"), (2, 5, "commas"), (120, 3, "commas", ".csv")]
SPACES = [(3, 2, "spaces"), (4, 3, "padded"), (2, 4, "spaces", ".dat"), (50, 2, "padded", ".dat")]


def expect_loaded(student, reference, files):
    for file in files:
        X, y = reference.load_data(file)
        loaded = student.load_data(file)
        expect(loaded.X, X, "X")
        expect(loaded.y, y, "y")


@check("load_data", points=2)
def test_load_worked_example(student):
    """The last column is y, and the others are X."""
    loaded = student.load_data(File("houses.txt", "2100,3,400000\n1600,2,330000\n900,1,150000\n"))
    expect(loaded.X, [[2100, 3], [1600, 2], [900, 1]], "X")
    expect(loaded.y, [400_000, 330_000, 150_000], "y")


@check("load_data", points=3, examples=1)
@given(files=i.each(i.data_file, COMMAS))
def test_load_commas(student, reference, files):
    """It reads numbers that are separated by commas."""
    expect_loaded(student, reference, files)


@check("load_data", points=3, examples=1)
@given(files=i.each(i.data_file, SPACES))
def test_load_spaces(student, reference, files):
    """It reads numbers that are separated by one space or by several."""
    expect_loaded(student, reference, files)


@check("add_intercept", points=1)
def test_intercept_worked_example(student):
    """Each row gains a 1 at its front."""
    expect(student.add_intercept(np.array([[5.0, 7], [0.5, 8]])), [[1, 5, 7], [1, 0.5, 8]])


@check("add_intercept", points=3, examples=1)
@given(tables=i.each(i.features, i.SMALL + i.ONE_ROW + i.SHAPES))
def test_intercept_shapes(student, reference, tables):
    """It is right for any number of rows and features."""
    for X in tables:
        expect(student.add_intercept(X), reference.add_intercept(X))
