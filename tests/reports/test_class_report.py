import re

from msgspec.structs import astuple, replace
from report_samples import DOUBLED, KEYS, RAISED, SPEC, graded, unscored

from autograder.language import speaking
from autograder.reports import classroom, quiz_tally, tally
from autograder.results import scoring
from autograder.results.model import Answer, Failure, Override, PartResult


def test_the_distribution_keeps_full_marks_apart_and_leaves_out_the_unscored():
    results = [replace(graded(), score=score) for score in (0, 0.99, 1, 7, 9.99, 10, 11)]
    assert tally.distribution([*results, unscored("x")]) == [2, 1, 0, 0, 0, 0, 0, 1, 0, 1, 2]


def test_pass_rates_count_only_work_that_was_checked():
    by_staff = dict.fromkeys(SPEC.points, Override(1.0, "Seen in class."))
    results = [
        graded(),
        graded(area=DOUBLED),
        graded(area=RAISED),
        graded(area=PartResult("blocked", 0, 8)),
        unscored("x"),
        scoring.overridden(unscored("y"), by_staff, SPEC.points),
    ]
    assert tally.rates(results, ["area"]) == [tally.Rate("area", 1, 2, 1)]


def test_mistakes_are_ranked_by_students_and_not_by_parts():
    other = replace(DOUBLED, mistake="other")
    thrice = replace(graded("a"), parts=dict.fromkeys("xyz", other))
    named, _ = tally.groups([thrice, graded("b", DOUBLED), graded("c", DOUBLED)])
    assert [(g.example.mistake, g.students, g.parts) for g in named] == [
        ("doubled", ["b", "c"], ["area"]),
        ("other", ["a"], ["x", "y", "z"]),
    ]


def test_unrecognised_failures_are_grouped_by_behaviour():
    results = [
        graded("a", replace(RAISED, behaviour="other")),
        graded("b", RAISED),
        graded("c", RAISED),
        graded("d", PartResult("timeout", 0, 8, failure=Failure("Stopped."))),
        graded("e", PartResult("unattempted", 0, 8), {"round": Answer("wrong", "b")}),
    ]
    _, unnamed = tally.groups(results)
    assert [group.students for group in unnamed] == [["b", "c"], ["a"], ["d"]]


def test_a_group_shows_no_message_that_is_untrue_of_some_of_its_students():
    failures = [
        Failure("NameError: pie"),
        Failure("NameError: tau"),
        Failure("The area is not right.", got="2"),
        Failure("The area is not right.", got="3"),
    ]
    results = [graded(f"s{i}", replace(RAISED, failure=f)) for i, f in enumerate(failures)]
    assert [len(group.students) for group in tally.groups(results)[1]] == [1, 1, 1, 1]
    gists = re.findall("<b>[0-9]. area</b> (.*)", classroom.render(results, SPEC, KEYS))
    assert len(set(gists)) == 4
    hints = ["Import np.", "Import pd.", "Import np."]
    results = [graded(f"s{i}", replace(DOUBLED, hint=hint)) for i, hint in enumerate(hints)]
    page = classroom.render(results, SPEC, KEYS)
    assert "<b>2 students:</b> Import np." in page
    assert "<b>1 student:</b> Import pd." in page


def test_quiz_items_come_hardest_first_with_the_commonest_wrong_answer():
    given = [("right", "4"), ("wrong", "3"), ("wrong", "5"), ("wrong", "5"), ("malformed", "x")]
    results = [graded(answers={"round": Answer("right", "a"), "sides": Answer(*g)}) for g in given]
    items = quiz_tally.difficulties(results, SPEC.questions, KEYS)
    assert [item.name for item in items] == ["sides", "round", "warm_up"]
    assert astuple(items[0])[4:] == ("4", 1, 4, 1, "5", 2, [])


def test_the_report_is_in_english_whatever_the_students_read():
    catalogue = {"Shapes": "形状", "Circle": "圆", DOUBLED.mistake_title: "加倍了。"}
    results = [graded("a", DOUBLED)]
    with speaking(catalogue):
        page = classroom.render(results, replace(SPEC, catalogue=catalogue), KEYS)
    assert all(text in page for text in catalogue)
    assert not any(text in page for text in catalogue.values())


def test_a_rare_event_is_not_rounded_away():
    results = [graded("a", DOUBLED), *(graded(str(i)) for i in range(300))]
    page = classroom.render(results, SPEC, KEYS)
    assert "&lt;1%" in page
    assert "&gt;99%" in page


def test_a_class_with_no_scores_has_no_statistics():
    assert "There are no submissions." in classroom.render([], SPEC, KEYS)
    page = classroom.render([unscored("x")], SPEC, KEYS, ["stray.txt"])
    assert "1 submission needs attention" in page
    assert "stray.txt" in page
    assert "median" not in page
