"""`autograder grade --nbgrader`: an nbgrader course's assignment, on all cores."""

from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from traitlets import TraitError

from autograder.course import course as courses
from autograder.errors import UserError
from autograder.gradebooks.nbgrader import configuration, settings
from autograder.grading import loop
from autograder.reports.summary import Summary
from autograder.sandbox.launch import Sandbox


def grade_course(
    folder: Path,
    name: str,
    reveal: bool = False,
    trusted: bool = False,
    jobs: int | None = None,
    language: str | None = None,
    course: Path | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Grades what was collected. `language` and `course` default to the release's."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Name the nbgrader course's.")
    found = courses.find(course) if course else None
    with configuration.opened(folder.resolve()) as app:
        # Only now, since `opened` imports nbgrader the quick way.
        from sqlalchemy.exc import OperationalError

        root = Path(app.coursedir.root)
        stored = settings.ours(root).get(name)
        if not stored and (reveal or language or course):
            raise UserError(
                f"{root} has no assignment {name!r} of ours, and only those take --reveal, --lang "
                "or --course. If it should be one, run: "
                f"autograder release {name} --nbgrader {folder}"
            )
        run: Any
        try:
            # Staff may share the course through a group.
            with loop.locked(root / ".autograder.lock", 0o664):
                if stored:
                    from autograder.gradebooks.nbgrader.destination import CourseRun

                    chosen = replace(
                        stored,
                        course=settings.pointer(root, found.root) if found else stored.course,
                        language=language or stored.language,
                        reveal=reveal,
                        trust_submissions=trusted,
                    )
                    run = CourseRun(app, name, chosen)
                else:
                    from autograder.gradebooks.nbgrader.plain.destination import PlainRun

                    run = PlainRun(app, name, trusted)
                with closing(run), Sandbox(run.setup.policy) as sandbox:
                    return loop.grade_into(run, sandbox, loop.Machines(jobs, scheduler))
        except TraitError as error:
            raise UserError(f"nbgrader refuses this course's configuration: {error}") from None
        except OperationalError as error:
            raise UserError(
                f"The gradebook cannot be used: {error.orig}. If it is from an older nbgrader, "
                "back it up and run: nbgrader db upgrade"
            ) from None
