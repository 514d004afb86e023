import shutil
import subprocess

import pytest
from msgspec.structs import replace
from report_samples import DOUBLED, KEYS, RAISED, SOURCES, SPEC, graded, saturated, unscored

from autograder.reports import classroom, feedback
from autograder.reports.feedback import Extra, ManualItem
from autograder.results.identity import Identity
from autograder.results.model import Answer, Failure, PartResult

playwright = pytest.importorskip("playwright.sync_api")

HOSTILE = "\"'><!--<script></script><script>ran=1</script><img src=x onerror=ran=1>{{7*7}}&lt;"
PHONE = {"width": 320, "height": 640}
CLASS = [
    graded("s10", identity=Identity("canvas", "901", "José Núñez", late=True)),
    graded("s2", DOUBLED, identity=Identity("canvas", "902", "王小明")),
    unscored("s3"),
    graded("s4", RAISED, {"round": Answer("wrong", "c"), "sides": Answer("right", "4")}),
    graded("s5 #1?%20é", DOUBLED),
]


@pytest.fixture(scope="module")
def tab():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page from disk. A script error or a breach of its policy fails the test."""
    complaints = []

    def complain(what):
        complaints.append(str(what))

    def show(html, viewport=None):
        path = tmp_path / "page.html"
        path.write_text(html, "utf-8")
        tab.set_viewport_size(viewport or {"width": 1280, "height": 720})
        tab.goto(path.as_uri())
        return tab

    show.complaints = complaints
    for event in ("console", "pageerror"):
        tab.on(event, complain)
    yield show
    for event in ("console", "pageerror"):
        tab.remove_listener(event, complain)
    tab.emulate_media(media="null")
    assert not complaints


def listed(page):
    return [name.split()[0] for name in page.locator("#students td.student").all_inner_texts()]


def printed(page):
    """The text of each page of paper."""
    if not shutil.which("pdftotext"):
        pytest.skip("there is no pdftotext on PATH")
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=page.pdf(format="A4"))
    return [" ".join(sheet.split()) for sheet in text.decode().split("\f")[:-1]]


def with_parts(count, students):
    """The report of a class in which everyone has doubled each of `count` parts."""
    parts = {f"long_name_{n}": replace(DOUBLED, score=n + 0.25) for n in range(count)}
    who = Identity("canvas", "1", "Alexandra Fitzgerald")
    results = [replace(graded(f"s{i}", identity=who), parts=parts) for i in range(students)]
    return classroom.render(results, replace(SPEC, points=dict.fromkeys(parts, 8.0)), KEYS)


def pages_with(text):
    result, sources = saturated(text)
    extra = Extra(total=1, max_total=2, items=(ManualItem("Why?", 1, 2, text, text),))
    return [
        feedback.render(result, sources, SPEC, KEYS, extra),
        feedback.render(unscored(text, message=text), sources, SPEC),
        classroom.render([result, unscored(text, message=text)], SPEC, KEYS, [text]),
    ]


def test_a_frame_links_to_its_line_which_is_marked_in_words(show):
    page = show(feedback.render(graded(area=RAISED), SOURCES, SPEC))
    page.get_by_role("link", name="work.ipynb, cell 3, line 4").click()
    line = page.locator(":target")
    assert line.inner_text() == "    return math.pie * r**2\narea stopped here"
    assert line.evaluate("li => [...li.parentNode.children].indexOf(li) + li.parentNode.start") == 4


def test_a_long_call_is_folded_away_and_one_click_selects_all_of_it(show):
    call = f"area(\n    [{'1.25, ' * 9000}],  # r\n)"
    area = replace(DOUBLED, failure=replace(DOUBLED.failure, call=call))
    page = show(feedback.render(graded(area=area), SOURCES, SPEC))
    assert not page.locator(".call").is_visible()
    page.get_by_text("Show the call").click()
    page.locator(".call").click()
    assert page.locator(".call").bounding_box()["height"] < 300
    assert page.evaluate("getSelection().toString()").rstrip("\n") == call


def test_print_unfolds_the_checks_of_a_failed_part(show):
    page = show(feedback.render(graded(area=DOUBLED), SOURCES, SPEC))
    visible = "document.querySelector('.checks').checkVisibility()"
    assert not page.evaluate(visible)
    page.emulate_media(media="print")
    assert page.evaluate(visible)


@pytest.mark.parametrize("index", range(3), ids=["feedback", "unreadable", "report"])
def test_hostile_text_stays_text(show, index):
    page = show(pages_with(HOSTILE)[index])
    assert page.evaluate("[typeof ran, document.images.length]") == ["undefined", 0]
    assert page.locator("script").count() == (2 if index == 2 else 0)
    assert HOSTILE in page.locator("#students" if index == 2 else "#code").inner_text()


@pytest.mark.parametrize("index", [0, 2], ids=["feedback", "report"])
def test_the_policy_stops_a_script_that_got_past_the_escaping(show, index):
    page = show(pages_with("x")[index].replace("<main>", "<main><script>ran=1</script>"))
    assert page.evaluate("typeof ran") == "undefined"
    assert "Content Security Policy" in show.complaints.pop()


@pytest.mark.parametrize("index", range(3), ids=["feedback", "unreadable", "report"])
def test_nothing_runs_off_a_phones_screen(show, index):
    page = show(pages_with("W" * 200)[index], PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_first_screen_says_what_to_reteach(show):
    many = [graded(f"m{i}", replace(DOUBLED, mistake=f"m{i}")) for i in range(20)]
    lost = [unscored(f"u{i}") for i in range(20)]
    page = show(classroom.render([*CLASS, *many, *lost], SPEC, KEYS, ["a.txt"] * 20))
    for name in ("attention", "mistakes", "distribution", "rates"):
        box = page.locator(f"#{name}").bounding_box()
        assert box["y"] + box["height"] <= 720, name
    top = page.locator("#mistakes summary").first.inner_text()
    assert " ".join(top.split()) == "It is doubled. area 2 8%"
    assert "4% chose (c) Kite" in page.locator("#quiz-round").inner_text()


def test_sorting_is_numeric_and_puts_no_score_last_both_ways(show):
    page = show(classroom.render(CLASS, SPEC, KEYS))
    for column, order in [
        ("Score", "s4 s2 s5 s10 s3"),
        ("Score", "s10 s2 s5 s4 s3"),
        ("Student", "s2 s3 s4 s5 s10"),
        ("area", "s4 s2 s5 s10 s3"),
    ]:
        page.locator("#students th button").get_by_text(column, exact=True).click()
        assert listed(page) == order.split()


def test_search_finds_names_ids_and_mistakes(show):
    slip = replace(DOUBLED, mistake="off-by-one", mistake_title="One too many.")
    more = [
        graded("s6", slip, identity=Identity("canvas", "6", "Łukasz")),
        graded("s7", identity=Identity("canvas", "7", "张 伟")),
        graded("s8", identity=Identity("canvas", "8", "伟 张")),
    ]
    page = show(classroom.render(CLASS + more, SPEC, KEYS))
    for query, found in [
        ("nunez JOSE", "s10"),
        ("小明", "s2"),
        ("902", "s2"),
        ("doubled", "s2 s5"),
        ("pdf", "s3"),
        ("lukasz", "s6"),
        ("张伟", "s7 s8"),
        ("张 伟", "s7 s8"),
        ("off-by-one", "s6"),
        (".*", ""),
    ]:
        page.fill("#search", query)
        assert listed(page) == found.split()


def test_a_group_leads_to_its_students(show):
    page = show(classroom.render(CLASS, SPEC, KEYS))
    page.locator("#mistakes summary").click()
    page.get_by_role("link", name="2 students").click()
    assert listed(page) == ["s2", "s5"]
    page.locator("#unrecognised").get_by_role("link", name="1 student").click()
    assert listed(page) == ["s4"]
    for label, found in [("Late", "s10"), ("Needs attention", "s3")]:
        page.select_option("#filter", label=label)
        assert listed(page) == [found]


def test_a_link_reaches_the_feedback_whatever_the_students_id(show, tmp_path):
    result = CLASS[-1]
    (tmp_path / "feedback").mkdir()
    own = tmp_path / "feedback" / f"{result.student}.html"
    own.write_text(feedback.render(result, SOURCES, SPEC), "utf-8")
    page = show(classroom.render(CLASS, SPEC, KEYS))
    page.locator("#students").get_by_role("link", name=result.student).click()
    page.wait_for_url("**/feedback/*")
    assert page.title() == f"Shapes · {result.student}"


def test_a_huge_class_is_laid_out_a_little_at_a_time_and_searched_whole(show):
    results = [graded(f"s{i}", replace(RAISED, behaviour=str(i))) for i in range(10_000)]
    page = show(classroom.render(results, SPEC, KEYS))
    assert page.evaluate("document.querySelectorAll('*').length") < 3000
    page.click("#more")
    assert page.inner_text("#shown") == "Showing 600 of 10,000"
    page.get_by_role("link", name="9,970 rarer kinds").click()
    assert page.inner_text("#shown") == "Showing 100 of 9,970"
    page.fill("#search", "s9999")
    assert listed(page) == ["s9999"]


def test_blank_work_and_timeouts_are_remarked_on_and_attention_names_everyone(show):
    untried = PartResult("unattempted", 0, 8)
    results = [
        replace(graded("blank"), parts=dict.fromkeys(SPEC.points, untried)),
        graded("half", untried),
        graded("slow", PartResult("timeout", 0, 8, failure=Failure("Stopped."))),
        *(unscored(f"u{i}") for i in range(9)),
    ]
    page = show(classroom.render(results, SPEC, KEYS))
    assert page.locator("td.remarks").all_inner_texts()[:3] == [
        "Blank",
        "Not attempted: area",
        "Timed out: area · Unrecognised 1 in area",
    ]
    assert all(f"u{i}" in page.inner_text("#attention") for i in range(9))
    for tag, student in [("blank", "blank"), ("timeout", "slow")]:
        page.click(f"#attention [data-filter={tag}]")
        assert listed(page) == [student]


@pytest.mark.parametrize("count", [15, 40])
def test_every_part_and_the_remarks_are_in_sight_on_any_screen(show, count):
    page = show(with_parts(count, 2))
    in_sight = """() => [...document.querySelectorAll('#students td')].every(cell =>
        cell.checkVisibility() && cell.getBoundingClientRect().right <= innerWidth)"""
    for width in (1920, 1280, 800, 320):
        page.set_viewport_size({"width": width, "height": 720})
        page.wait_for_function(in_sight, timeout=5000)


def test_the_headings_stay_in_sight_at_the_end_of_the_table(show):
    page = show(with_parts(15, 60))
    page.get_by_role("link", name="s59", exact=True).last.scroll_into_view_if_needed()
    assert page.locator("#students thead").bounding_box()["y"] == pytest.approx(0, abs=1)


def test_print_holds_every_student_column_heading_and_folded_text(show):
    page = show(with_parts(15, 110))
    sheets = printed(page)
    with_rows = [sheet for sheet in sheets if "14.25" in sheet]
    assert sum(sheet.count("14.25 It is doubled.") for sheet in with_rows) == 110
    assert all("long name 14" in sheet and "Remarks" in sheet for sheet in with_rows)
    assert "Halve it." in sheets[0]
    assert page.inner_text("#shown") == "Showing 100 of 110"


def test_printed_feedback_holds_all_of_a_long_call(show):
    call = "area(\n" + "".join(f"    {n}.125,\n" for n in range(150)) + ")"
    area = replace(DOUBLED, failure=replace(DOUBLED.failure, call=call))
    text = " ".join(printed(show(feedback.render(graded(area=area), SOURCES, SPEC))))
    assert all(f" {n}.125," in text for n in range(150))


def test_back_restores_the_table_and_show_more_keeps_the_focus_in_it(show, tmp_path):
    (tmp_path / "feedback").mkdir()
    (tmp_path / "feedback" / "s19.html").write_text("<title>s19</title>")
    page = show(classroom.render([graded(f"s{i}", DOUBLED) for i in range(120)], SPEC, KEYS))
    page.get_by_role("button", name="Student").dblclick()
    page.get_by_role("link", name="Students", exact=True).click()
    page.fill("#search", "doubled")
    page.press("#more", "Enter")
    assert page.inner_text(":focus") == "s19"
    before = listed(page)
    page.keyboard.press("Enter")
    page.wait_for_url("**/feedback/*")
    page.go_back()
    assert (listed(page), page.input_value("#search")) == (before, "doubled")
    assert before[:2] == ["s119", "s118"]
