"""The Chinese course: whole catalogues, the same grades, and nothing hidden in the handout."""

import ast
import io
import re
import shutil
import subprocess
import sys
import warnings
import zipfile

import msgspec
import pytest
from click.testing import CliRunner
from rich.cells import cell_len
from rich.console import Console

from autograder.cli import main
from autograder.course import code_texts, extraction, lesson, release, translations
from autograder.course.course import BUNDLED, Course
from autograder.course.prepare import prepare
from autograder.errors import AuthorError
from autograder.evaluation.judge import Judge
from autograder.handout.home import SPEC
from autograder.intake.reading import notebook_source
from autograder.language import speaking
from autograder.loading.plan import Plan
from autograder.loading.program import Program
from autograder.loading.readings import readings
from autograder.loading.survey import survey as surveyed
from autograder.quiz.answers import letters, read_answer
from autograder.reports import feedback, terminal
from autograder.results.model import Answer, Failure, PartResult, Result
from autograder.sources import Cell, Source
from autograder.spec.manifest import Question

COURSE = Course(BUNDLED)
NAMES = COURSE.names()
# Four English words in a row are a sentence, and not code.
ENGLISH = re.compile(r"\b(?!import|m pip)[A-Za-z]+ [a-z]{2,} [a-z]{2,} [a-z]{2,}\b")


def script(text):
    return (Source("work.py", (Cell(None, text),)),)


def stubs(assignment):
    with speaking(translations.catalogue(assignment, "zh")):
        text, notebook = lesson.stubs(assignment).values()
    return script(text), (notebook_source("work.ipynb", notebook.encode()),)


@pytest.fixture(scope="module")
def chinese(assignment, prepared):
    return prepare(assignment, "zh")


@pytest.fixture(scope="module")
def chinese_judge(chinese, judge):
    return Judge(chinese.spec, chinese.checks, judge.sandbox, chinese.secrets)


def test_engine_catalogue_is_whole():
    found = extraction.progress(translations.engine_file("zh"), extraction.engine_texts())
    advice = "run `python -m autograder.course.extraction`, and translate what it adds"
    assert found.missing + found.fuzzy + found.obsolete == [], advice
    assert len(translations.engine_catalogue("zh")) == found.total


@pytest.mark.parametrize("name", NAMES)
def test_assignment_catalogue_is_whole(name):
    assignment = COURSE.assignment(name)
    path = translations.course_file(assignment, "zh")
    found = extraction.progress(path, extraction.assignment_texts(assignment))
    advice = f"run `autograder translate {name} zh`, and translate what it adds"
    assert found.missing + found.fuzzy + found.obsolete == [], advice
    assert "Model-written" in path.read_text("utf-8")[:300]
    for source, text in translations.catalogue(assignment, "zh").items():
        assert not ENGLISH.search(text), source
        maths = re.compile(r"\$\$.+?\$\$", re.S)
        assert maths.findall(source) == maths.findall(text)


@pytest.mark.parametrize("name", NAMES)
def test_stubs_are_chinese_and_unattempted(name):
    assignment = COURSE.assignment(name)
    with speaking(translations.catalogue(assignment, "zh")):
        for cell in lesson.cells(assignment):
            if cell.role not in ("text", "written"):
                ast.parse(cell.source)
            elif cell.source.startswith("# "):
                assert "由语言模型翻译" in cell.source
            if cell.role != "demo":
                assert not ENGLISH.search(cell.source)
    for sources in stubs(assignment):
        program = Program(Plan(sources, assignment.manifest.spellings(), name))
        survey = surveyed(program, readings(program))
        assert survey.definitions.keys() == assignment.manifest.spellings().keys()
        assert not survey.broken
        assert not any(definition.attempted for definition in survey.definitions.values())


def test_stubs_earn_nothing(assignment, chinese_judge):
    for sources in stubs(assignment):
        result = chinese_judge.result("s", sources)
        assert result.score == 0
        assert {part.status for part in result.parts.values()} == {"unattempted", "blocked"}


def test_grades_are_the_same_and_feedback_is_chinese(assignment, composer, judge, chinese_judge):
    for sample in assignment.mistakes[::6]:
        sources = composer.sources(composer.cells(sample.forms[0]))
        english, result = judge.result("s", sources), chinese_judge.result("s", sources)
        assert [(p.status, p.score, p.mistake) for p in result.parts.values()] == [
            (p.status, p.score, p.mistake) for p in english.parts.values()
        ]
        page = feedback.render(result, (), chinese_judge.spec, chinese_judge.keys)
        words = re.sub(r"<style>.*?</style>|<pre.*?</pre>|<[^>]*>", "\n", page, flags=re.S)
        # Python's own errors stay as they are.
        assert not ENGLISH.findall(re.sub(r"\w+Error: .*", "", words)), sample.name


def test_handout_is_chinese_and_hides_what_is_hidden(chinese, tmp_path):
    files = release.handout_files(chinese)
    secrets = [key.explanation for key in chinese.secrets.keys.values()]
    secrets += [check.title for check in chinese.checks if check.hidden]
    secrets += [chinese.spec.catalogue[text] for text in secrets]
    checker = zipfile.ZipFile(io.BytesIO(files["check.pyz"]))
    whole = b"".join([*files.values(), *map(checker.read, checker.namelist())])
    for text in secrets:
        assert text.encode() not in whole
        assert ascii(text)[1:-1].encode() not in whole
    assert msgspec.msgpack.decode(files[SPEC])["catalogue"]["The cost"] == "代价"
    assert "由语言模型翻译" in files["README.md"].decode()

    def run():
        command = [sys.executable, "-X", "utf8", "check.pyz", "--all"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        return (done.stdout + done.stderr).decode()

    release.write(files, tmp_path)
    assert "compute_cost 还没有写" in (said := run())
    assert not ENGLISH.search(said)
    (tmp_path / SPEC).unlink()
    assert "请重新解压" in run()


KINDS = ("Regression", "Classification", "Clustering")
WORDINGS = dict(zip(KINDS, [("回归",), ("分类",), ("聚类，和分组",)], strict=True))
SINGLE, MULTIPLE = Question("single", "?", KINDS), Question("multiple", "?", KINDS)
NUMERIC = Question("numeric", "?")


@pytest.mark.parametrize(
    ("question", "given", "typed"),
    [
        (
            SINGLE,
            "b",
            ["选B", "我选 b。", "答案：Ｂ", "答案是B", "B选项", "选项B", "【B】", "分类"],
        ),
        (SINGLE, "b", ["B、分类", "Ｂ．分类", "B 分类", "b分类", "选分类", "分类问题", "“分类”"]),
        (MULTIPLE, "ac", ["Ａ，ｃ、", "a和c", "选A、C", "ＡＣ", "A；C。", "A项和C项", "a　c"]),
        (MULTIPLE, "ac", ["回归、聚类，和分组", "聚类，和分组以及回归", "回归和c"]),
        (NUMERIC, "0.25", ["０．２５", "0。25", "0.25。", "１／４", "约0.25", "答案是 0.25"]),
        (NUMERIC, "0.25", ["四分之一", "零点二五"]),
        (NUMERIC, "260", ["２６０", "二百六十", "两百六"]),
        (NUMERIC, "206", ["二百零六"]),
        (NUMERIC, "-15", ["－１５", "负十五", "负15"]),
    ],
)
def test_answers_typed_in_chinese(question, given, typed):
    for value in typed:
        assert read_answer(question, value, WORDINGS) == Answer("answered", given), value


@pytest.mark.parametrize(
    ("question", "typed"),
    [
        *((SINGLE, t) for t in ("不选B", "不是分类", "A或B", "A、分类", "选", "不知道", "选Z")),
        *((MULTIPLE, t) for t in ("除了A", "回归，不是分类", "全选")),
        *((NUMERIC, t) for t in ("1，5", "二十六万", "零分之一", "点", "百", "不是1")),
    ],
)
def test_what_is_unclear_is_not_guessed(question, typed):
    assert read_answer(question, typed, WORDINGS).status == "malformed"


@pytest.mark.parametrize("name", NAMES)
def test_each_chinese_choice_names_itself(name):
    assignment = COURSE.assignment(name)
    catalogue = translations.course_catalogue(assignment, "zh")
    for question in assignment.questions.values():
        wordings = {choice: (catalogue[choice],) for choice in question.choices}
        for letter, choice in zip(letters(question), question.choices, strict=True):
            for typed in (catalogue[choice], f"{letter}) {catalogue[choice]}"):
                assert read_answer(question, typed, wordings).given == letter


@pytest.mark.parametrize(
    "entries",
    [
        ['"samuel": "选Ｃ",', '"stock_sales": "回归",', '"cost_by_hand": "１．５",'],
        ['"samuel"：“c”，', '"stock_sales": ‘回归’,  # “b”', '"cost_by_hand": １．５，'],
        ['"samuel": 选C,', '"stock_sales": "a",', '"cost_by_hand": 3 / 2,'],
    ],
)
def test_chinese_answers_count_in_either_language(entries, judge, chinese_judge):
    table = "\n    ".join(["quiz_answers = {", '# "tumours": "d",', '"tumours": None,', *entries])
    for one in (judge, chinese_judge):
        result = one.result("s", script(table + "\n}\n"), only=["quiz"])
        assert (result.score, result.answers["tumours"].status) == (3, "missing")


def test_terminal_fills_its_lines_and_starts_none_with_punctuation():
    hint = translations.engine_catalogue("zh")["Python cannot read this code."] * 9 + " m = 2"
    part = PartResult("failed", 0, 1, failure=Failure(f"X_norm {hint}"))
    result = Result(student="s", status="graded", score=0, max_score=1, parts={"f": part})
    for width in range(40, 62):
        console = Console(file=io.StringIO(), width=width)
        terminal.show(console, result)
        lines = [line.strip() for line in console.file.getvalue().splitlines()[3:]]
        assert all(width - 7 < cell_len(line) <= width - 2 for line in lines[:-1])
        assert not any(line.startswith("。") for line in lines)
        assert "".join(lines).replace(" ", "") == f"X_norm{hint}".replace(" ", "")


def test_a_translation_never_becomes_code():
    source = 'def f():\n    """Says it."""\n    # A remark\n    return f"is {1 + 1:.1f} now"\n'
    odd = '"""\\ {x} \'\n"'
    with speaking({"Says it.": odd, "A remark": odd, "is {value1} now": odd + "{value1}"}):
        exec(code_texts.translated(source, demo=True), made := {})
        assert 'f"is {' in code_texts.translated(source, demo=False)
    assert made["f"]() == odd + "2.0"


@pytest.mark.parametrize("installed", [True, False])
def test_plots_lack_no_glyph(installed, monkeypatch):
    from matplotlib import font_manager, rc_context
    from matplotlib.figure import Figure

    from autograder.handout.fonts import legible

    if not installed:
        own = [font for font in font_manager.fontManager.ttflist if "mpl-data" in font.fname]
        monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
        monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with rc_context(), warnings.catch_warnings(action="error"):
        label = legible("代价 θ₀", "cost θ₀")
        figure = Figure()
        figure.add_subplot(xlabel=label).plot([-1, 1])
        figure.savefig(io.BytesIO())
    assert installed or label == "cost θ₀"


def test_a_students_own_chinese_labels_are_seen(call):
    code = """
import matplotlib.pyplot as plt
from matplotlib.font_manager import FontProperties
from autograder.handout.fonts import legible
plt.rcParams["font.sans-serif"] = ["SimHei"]
def draw():
    plt.plot([2, 1])
    plt.xlabel("迭代次数", fontproperties=FontProperties(fname="C:/Windows/Fonts/simhei.ttf"))
    plt.ylabel(legible("代价", "cost"))
    plt.tight_layout()
"""
    [panel] = call(script(code), "draw", form="plot").value
    assert (panel["x_label"], panel["y_label"]) == ("迭代次数", "代价")


@pytest.fixture
def copy(tmp_path):
    name = "linear_regression"
    for folder in ("assignments", "solutions"):
        shutil.copytree(BUNDLED / folder / name, tmp_path / folder / name)
    return Course(tmp_path).assignment(name)


def translate(assignment, language):
    arguments = ["translate", assignment.name, language, "--course", str(assignment.root)]
    return CliRunner().invoke(main, arguments).output


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_translate_keeps_work_and_counts_what_is_left(copy):
    path = translations.course_file(copy, "zh")
    before = path.read_bytes()
    assert "0 missing, 0 fuzzy, 0 obsolete" in translate(copy, "zh")
    assert path.read_bytes() == before
    edit(copy.public / "quiz.toml", "The rules of chess", "The rules of the chess")
    edit(copy.public / "quiz.toml", "The speed of the computer that runs it", "Zzz")
    for _again in range(2):
        assert "1 missing, 1 fuzzy, 1 obsolete" in translate(copy, "zh")
    assert not {"Zzz", "The rules of the chess"} & translations.catalogue(copy, "zh").keys()
    edit(copy.public / "quiz.toml", "Zzz", "The speed of the computer that runs it")
    assert "0 missing, 1 fuzzy, 0 obsolete" in translate(copy, "zh")
    assert "no language code" in translate(copy, "../zh")


def test_a_new_language_takes_the_engines_texts_too(copy):
    assert re.search(r"(\d+) texts, \1 missing", translate(copy, "fr"))
    path, entry = translations.course_file(copy, "fr"), 'msgid "Next: {part}"\nmsgstr "'
    edit(path, entry, entry + "Ensuite : {part}")
    assert translations.catalogue(copy, "fr") == {"Next: {part}": "Ensuite : {part}"}
    edit(path, "Ensuite : {part}", "Ensuite : {partie}")
    with pytest.raises(AuthorError, match=r"fr\.po: .* lacks \{part\} and has \{partie\}"):
        prepare(copy, "fr")
    edit(path, "{partie}", "{part")
    assert "a brace with no partner" in translate(copy, "fr")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"线性回归"', '"线性回归', r"line \d+: a text goes between"),
        ('"线性回归"', "“线性回归”", r"line \d+: a text goes between"),
        ('msgid "Linear regression"', "", "each msgid needs one msgstr"),
        ("利润：{value1}", "利润：{value2}", r"lacks \{value1\}"),
    ],
)
def test_a_broken_catalogue_is_the_authors_error(copy, old, new, cause):
    edit(translations.course_file(copy, "zh"), old, new)
    with pytest.raises(AuthorError, match=rf"zh\.po: .*{cause}"):
        prepare(copy, "zh")
