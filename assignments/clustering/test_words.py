import pandas as pd
import tables
from hypothesis import example, given

from autograder.checks import agrees, check, expect, expect_equal, expect_unchanged, rule_out

TRICKY = pd.DataFrame(
    {"paper": "Post", "headline": ["Rain rain stops a train", "train", "train"]}, index=[7, 2, 4]
)


def expect_counts(got, want):
    """The columns may be in any order."""
    assert isinstance(got, pd.DataFrame), "The result should be a DataFrame."
    words, index = set(got.columns), list(got.index)
    rule_out("words-transposed", set(index) == set(want.columns))
    rule_out("words-keep-case", {str(word).lower() for word in words} == set(want.columns) != words)
    expect_equal(sorted(got.columns, key=str), sorted(want.columns), "The list of words")
    rule_out("words-index-lost", list(range(len(want))) == index != list(want.index))
    rule_out("words-index-sorted", sorted(want.index) == index != list(want.index))
    expect_equal(index, list(want.index), "The index")
    counts, right = got[want.columns].to_numpy(), want.to_numpy()
    rule_out("words-missing-not-zero", pd.isna(counts[right == 0]).any())
    rule_out("words-once-each", right.max() > 1 and agrees(counts, right.clip(max=1)))
    expect(counts, right, "The table of counts")


@check("word_counts", points=6, examples=2)
@given(headlines=tables.drawn(tables.make_plain_headlines, (3, 4)))
def test_plain_headlines(student, reference, headlines):
    """There is a row for each headline, and a column for each word."""
    expect_counts(student.word_counts(headlines), reference.word_counts(headlines))


@check("word_counts", points=12, examples=2)
@given(headlines=tables.drawn(tables.make_headlines, (2, 5)))
@example(headlines=TRICKY)
@example(headlines=TRICKY[:1])
def test_any_headlines(student, reference, headlines):
    """Whole words are counted, in any case, under the headlines' own index."""
    expect_counts(student.word_counts(headlines), reference.word_counts(headlines))


@check("word_counts", points=2, edge=True)
def test_counting_leaves_headlines(student):
    """The arguments are left unchanged."""
    expect_unchanged(student.word_counts, TRICKY)
