"""The line to look at is one on which a small edit has been seen to pass the checks."""

import ast

import pytest
from msgspec.structs import replace

from autograder.edits.edit import applied
from autograder.edits.listing import edits_of
from autograder.reports import feedback
from autograder.results.wording import suspects
from autograder.sources import Cell, Source

TOTALS = """def running_total(lst):
    totals, total = [], 0
    for item in lst:
        total += item
        totals.append(total)
    return totals
"""
SEARCH = """def search(x, seq):
    i = 0
    while i < len(seq) and seq[i] < x:
        i += 1
    return i
"""
DESCENT = """import numpy as np
def gradient_descent(X, y, theta, alpha, num_iters):
    now, history = theta.copy(), []
    for _ in range(num_iters):
        now = now - alpha * X.T @ (X @ now - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return now, history
def compute_cost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2
"""
SLIPS = {
    "an operator": (TOTALS, "+= item", "-= item", 4),
    "a constant": (TOTALS, "[], 0", "[], 1", 2),
    "a name": (TOTALS, "append(total)", "append(item)", 5),
    "indentation": (TOTALS, "        totals.append", "    totals.append", 5),
    "no return": (TOTALS, "    return totals\n", "", 5),
    "a call too many": (TOTALS, "in lst", "in sorted(lst)", 3),
    "off by one": (SEARCH, "len(seq)", "len(seq) - 1", 3),
    "a comparison": (SEARCH, "] < x", "] <= x", 3),
}


@pytest.mark.parametrize("kind", SLIPS)
def test_the_line_of_a_slip_is_found_in_grading_and_at_home(lists, part_of, kind):
    code, right, wrong, line = SLIPS[kind]
    name, code = code.split()[1].partition("(")[0], code.replace(right, wrong)
    for judge in lists:
        part = part_of(judge, name, code)
        assert (part.suspect.file, part.suspect.cell, part.suspect.line) == ("w.py", None, line)
        assert "One small change" in part.message
        assert all(place.code in code for place in suspects(part))


def test_two_slips_are_named_together(lists, part_of):
    code = SEARCH.replace("] < x", "] <= x").replace("return i", "return i + 1")
    part = part_of(lists[0], "search", code)
    assert part.together and {place.line for place in suspects(part)} == {3, 5}


def test_nothing_is_said_where_no_small_edit_is_enough(lists, part_of):
    part = part_of(lists[0], "running_total", "def running_total(lst):\n    return lst * 2")
    assert (part.status, part.suspect) == ("failed", None)


def test_no_edit_uses_what_is_forbidden(lists, part_of):
    assert not part_of(lists[0], "top_k", "def top_k(lst, k):\n    return lst[::-1][:k]").suspect


def test_an_endless_loop_is_located(lists, part_of):
    part = part_of(lists[0], "search", SEARCH.replace("i += 1", "i += 0"))
    assert (part.status, part.suspect.line) == ("timeout", 4)


def test_the_search_changes_nothing_else_and_is_the_same_each_time(judge, part_of):
    found = part_of(judge, "gradient_descent", DESCENT)
    assert found.suspect.line == 6 and found == part_of(judge, "gradient_descent", DESCENT)
    plain = part_of(judge, "gradient_descent", DESCENT, suspects=False)
    assert replace(found, suspect=None, message="") == replace(plain, message="")


def test_a_slip_is_found_behind_a_wrong_helper(judge, part_of):
    part = part_of(judge, "gradient_descent", DESCENT.replace("2) / 2", "2) / 3"))
    assert (part.helpers, part.suspect.line) == (("compute_cost",), 6)


def test_the_page_marks_the_line_and_shows_the_values_as_text(judge):
    sources = [Source("w.ipynb", (Cell(3, DESCENT.replace("[]", "[]; tag = '<i>'")),))]
    result = judge.result("s", sources)
    page = feedback.render(result, sources, judge.spec)
    assert result.parts["gradient_descent"].suspect.cell == 3
    assert "Look here for gradient_descent" in page and "X has shape (3, 2)" in page
    assert "tag = &#39;&lt;i&gt;&#39;" in page and "'<i>'" not in page


@pytest.mark.parametrize("code", [TOTALS, SEARCH, DESCENT])
def test_every_edit_changes_the_tree_and_is_taken_back(code):
    tree = ast.parse(code)
    before, changed = ast.dump(tree), set()
    for edit in edits_of(tree, ["np"], "np" in code):
        with applied([edit]):
            changed.add(ast.unparse(tree))
    assert ast.dump(tree) == before and len(changed) > 50
