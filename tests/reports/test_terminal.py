"""What a student reads in a terminal."""

import io

from rich.console import Console

from autograder.reports import terminal


def screen(result, **options):
    console = Console(
        file=io.StringIO(), width=80, force_terminal=True, color_system=None, **options
    )
    terminal.show(console, result)
    return console.file.getvalue()


def test_each_known_mistake_fits_one_screen_with_the_progress(assignment, composer, judge):
    for sample in assignment.mistakes:
        result = judge.result("me", composer.sources(composer.cells(sample.forms[0])))
        shown = screen(result, height=24)
        assert shown.count("\n") <= 23, shown
        assert all(name in shown for name in result.parts)
        assert " of " in screen(result, height=60).partition("\n")[0]
