"""Commands for checking one's own work."""

import sys
from pathlib import Path

import click

from autograder.cli import options


@click.command()
@click.argument("assignment")
@click.argument("file", type=options.PATH)
@click.option("--watch", is_flag=True, help="Check again whenever the file is saved.")
@click.option("--all", "everything", is_flag=True, help="Explain every part that does not pass.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--reveal", is_flag=True, help="Show the answers to hidden checks too.")
@click.option("--quiz", is_flag=True, help="Show the quiz questions for the id in the file.")
@options.language
@options.course
def check(
    assignment: str,
    file: Path,
    watch: bool,
    everything: bool,
    as_json: bool,
    reveal: bool,
    quiz: bool,
    language: str,
    course: Path | None,
) -> None:
    """Check your own work. Exits 0 only when every check passes."""
    from autograder.course.prepare import practice_judge
    from autograder.handout import own_quiz, own_work
    from autograder.spec.manifest import QUIZ

    judge = practice_judge(options.assignment(course, assignment), language, reveal)
    with judge.sandbox:
        if quiz:
            passed = own_quiz.show(judge.spec, own_work.judge_own(judge, file, [QUIZ]))
        else:
            passed = own_work.report(
                judge, file, watch=watch, as_json=as_json, everything=everything
            )
    sys.exit(0 if passed else 1)


COMMANDS = [check]
