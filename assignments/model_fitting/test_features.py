import inputs as i
import numpy as np
from hypothesis import example, given

from autograder.checks import check, expect, expect_equal


def powers(rng, rows, degree, size=1):
    """(x, degree), with x of both signs and in no order."""
    x = (rng.permutation(40)[:rows] + 5) / 4 * np.resize([1, -1], rows)
    return x * size, degree


def expect_powers(student, reference, cases):
    for x, degree in cases:
        got, want = student.polynomial_features(x, degree), reference.polynomial_features(x, degree)
        expect(got, want)
        # Beside the highest power, an error in the lowest would look like rounding.
        for ours, theirs in zip(want.T, got.reshape(want.shape).T, strict=True):
            expect(theirs, ours, "One of the columns")


@check("polynomial_features", points=3, examples=1)
@given(cases=i.each(powers, [(3, 2), (2, 3), (4, 3), (3, 3)]))
@example(cases=[(np.array([2.0, 5]), 3)])
def test_polynomial_small(student, reference, cases):
    """Each column holds the next power of x."""
    expect_powers(student, reference, cases)


@check("polynomial_features", points=3, examples=1)
@given(cases=i.each(powers, [(3, 1), (1, 4), (4, 5), (3, 9), (30, 3, 400), (5, 4, 0.01)]))
def test_polynomial_degrees(student, reference, cases):
    """It is right for any degree, any number of examples and any scale."""
    expect_powers(student, reference, cases)


def sizes(rng, rows, largest):
    return i.digits(rng.uniform(0.1, 1, rows) * largest, 3)


@check("sqrt_features", points=1)
def test_sqrt_worked_example(student):
    """9, 0 and 25 become the rows (9, 3), (0, 0) and (25, 5)."""
    expect(student.sqrt_features(np.array([9.0, 0, 25])), [[9, 3], [0, 0], [25, 5]])


@check("sqrt_features", points=2, examples=1)
@given(cases=i.each(sizes, [(3, 90), (2, 90), (1, 90), (4, 0.5), (40, 4000)]))
def test_sqrt_sizes(student, reference, cases):
    """It is right for any number of examples and any scale."""
    for x in cases:
        expect(student.sqrt_features(x), reference.sqrt_features(x))


def table(rng, rows, recipe):
    """X with a column for each word of the recipe, built on its first two new features."""
    while True:
        new = list(i.features(rng, rows, len(recipe.split())).T)
        a, b = new[0], new[1]
        made = {
            "copy": a,
            "multiple": -3 * a,
            "metres": 0.0929 * a,
            "shifted": 1.8 * a + 32,
            "constant": 0 * a + rng.integers(2, 9),
            "sum": a + b,
            "blend": 2 * a - 0.5 * b + 1,
        }
        apart = {"square": a**2, "product": a * b, "near": a + 0.02 * new[-1], "small": b / 100}
        named = made | apart | {"one": np.ones(rows)}
        words = ["one", *recipe.split()]
        X = np.column_stack([new.pop(0) if word == "new" else named[word] for word in words])
        # The other columns must be clearly independent, as far as there are rows for them.
        free = X[:, [word not in made for word in words]][:, :rows]
        if np.linalg.cond(free / np.linalg.norm(free, axis=0)) < (500 if "near" in words else 30):
            return X


PAIRS = [(4, "new copy"), (4, "new new"), (5, "new new multiple"), (5, "new metres new")]
COMBINATIONS = [(5, "new new sum"), (5, "new shifted new"), (4, "constant new")]
COMBINATIONS += [
    (7, "new multiple new blend new copy"),
    (3, "new new new new"),
    (3, "new copy new"),
]
INDEPENDENT = [(6, "new square new"), (6, "new near"), (6, "new small metres")]
INDEPENDENT += [(40, "new new product new sum new")]
ONLY_CONSTANTS = np.array([[1.0, 3], [1, 3], [1, 3]])
# The last column misses by about two thousandths of its size, however that is measured.
NEAR_MISS = np.array([[1.0, -30, -60.1], [1, -10, -19.9], [1, 10, 20.1], [1, 30, 59.9]])


def indices(vector):
    return [int(index) if index.is_integer() else index for index in sorted(vector.tolist())]


def expect_dropped(student, reference, tables):
    for X in tables:
        got, want = (indices(solution.dependent_features(X)) for solution in (student, reference))
        expect_equal(got, want, "The list of columns to drop")


@check("dependent_features", points=2, examples=1)
@given(tables=i.each(table, PAIRS))
@example(tables=[np.array([[1.0, 1, 2], [1, 2, 4], [1, 4, 8], [1, 5, 10]])])
def test_dependent_pairs(student, reference, tables):
    """Of two columns that are multiples of each other, the later one is dropped."""
    expect_dropped(student, reference, tables)


@check("dependent_features", points=3, examples=1)
@given(tables=i.each(table, COMBINATIONS))
@example(tables=[ONLY_CONSTANTS])
def test_dependent_combinations(student, reference, tables):
    """So is every column that can be made from several earlier ones, the ones included."""
    expect_dropped(student, reference, tables)


@check("dependent_features", points=2, examples=1)
@given(tables=i.each(table, INDEPENDENT))
@example(tables=[NEAR_MISS])
def test_dependent_keeps_others(student, reference, tables):
    """Squares, products, small columns and columns that are merely alike all stay."""
    expect_dropped(student, reference, tables)
