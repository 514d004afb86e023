"""The exporters that nbgrader_config.py names, so that nbgrader's own commands use our engine.

An exporter gets a notebook before it is parsed, and stands outside the lists of preprocessors.
So a damaged notebook reaches us, and a course's own preprocessors stay as they were.
"""

import json
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, chdir, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbconvert.exporters.exporter import Exporter
from nbconvert.exporters.html import HTMLExporter
from nbconvert.exporters.notebook import NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import ClearSolutions
from traitlets.utils.importstring import import_item

from autograder.errors import UserError
from autograder.gradebooks.nbgrader import configuration, settings
from autograder.gradebooks.nbgrader.folders import write_all
from autograder.gradebooks.nbgrader.layout import NO_KERNEL
from autograder.language import _, speaking
from autograder.results.model import Result

if TYPE_CHECKING:
    from autograder.evaluation.judge import Judge
    from autograder.gradebooks.nbgrader.assignment import CourseAssignment
    from autograder.sandbox.launch import Policy, Sandbox


class _Plugin(Exporter):
    """Converts our notebooks with `_convert`, and hands the others to the course's exporter."""

    _step: str
    _stock: type[Exporter] = NotebookExporter
    # nbgrader's converter.
    parent: Any

    def __new__(cls, **options: Any) -> Any:
        """The course's own exporter, where no notebook of this run is ours."""
        converter = options["parent"]
        ours = cls._listed(converter)
        if _assignments_of(converter) & ours.keys():
            return super().__new__(cls)
        return cls._theirs(converter)

    @classmethod
    def _listed(cls, converter: Any) -> dict[str, settings.Settings]:
        """The assignments that this step converts. Of a plain one, we only run the notebooks."""
        read = settings.load if cls._step == "Autograde" else settings.ours
        with _reported(converter):
            return read(Path(converter.coursedir.root))

    @classmethod
    def _theirs(cls, converter: Any) -> Any:
        config = converter.config
        theirs = config.Autograder.get("course_exporters", {}).get(cls._step)
        theirs = theirs or configuration.overruled(cls._step, "exporter_class")
        theirs = theirs or config.BaseConverter.get("exporter_class") or cls._stock
        theirs = import_item(theirs) if isinstance(theirs, str) else theirs
        return theirs(parent=converter, config=config)

    @cached_property
    def _other(self) -> Any:
        return self._theirs(self.parent)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self._settings = self._listed(self.parent)
        self._assignments: dict[str, CourseAssignment] = {}
        self._open = ExitStack()
        weakref.finalize(self, self._open.close)

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        name, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        chosen = self._settings.get(name)
        if not chosen or not (chosen.plain or resources["nbgrader"]["notebook"] == name):
            # nbgrader registers each pass's preprocessors with us.
            self._other._preprocessors = self._preprocessors
            return self._other.from_filename(filename, resources=resources, **options)
        resources = resources | {"output_extension": self.file_extension}
        try:
            output = self._convert(filename, name, student, resources)
        finally:
            # Formgrader's process lives on, so nothing may be left running in it.
            if filename in self.parent.assignments[max(self.parent.assignments)]:
                self._open.close()
        return output, resources

    def _convert(self, path: str, name: str, student: str, resources: Any) -> Any:
        raise NotImplementedError

    def _assignment(self, name: str) -> "CourseAssignment":
        from autograder.gradebooks.nbgrader.assignment import CourseAssignment

        if name not in self._assignments:
            self._assignments[name] = CourseAssignment(self.parent, name, self._settings[name])
            self._open.callback(self._assignments.pop, name)
            self._open.callback(self._assignments[name].close)
        return self._assignments[name]


def _assignments_of(converter: Any) -> set[str]:
    notebooks = (path for paths in converter.assignments.values() for path in paths)
    found = (converter.init_single_notebook_resources(path) for path in notebooks)
    return {resources["nbgrader"]["assignment"] for resources in found}


@contextmanager
def _reported(converter: Any) -> Iterator[None]:
    """Stops nbgrader's whole command, with our message."""
    try:
        yield
    except UserError as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from None


class GenerateAssignmentExporter(_Plugin, NotebookExporter):
    """Releases the notebook as nbgrader does, and guards it against a run without us."""

    _step = "GenerateAssignment"

    def _convert(self, path: str, name: str, student: str, resources: Any) -> Any:
        with ExitStack() as stack:
            for step in self._preprocessors:
                if isinstance(step, ClearSolutions):
                    stubs = _translated_stubs(step, self._settings[name].language)
                    for setting, stub in stubs.items():
                        stack.callback(setattr, step, setting, getattr(step, setting))
                        setattr(step, setting, stub)
            output = super(_Plugin, self).from_filename(path, resources)[0]
        if not self.parent.no_database:
            coursedir = self.parent.coursedir
            with Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
                gradebook.find_notebook(name, name).kernelspec = json.dumps(NO_KERNEL)
                gradebook.db.commit()
        # Students need a kernel that exists.
        return output.replace(NO_KERNEL["name"], "python3")


def _translated_stubs(clearer: Any, language: str) -> dict[str, Any]:
    """nbgrader's own placeholders are English. Those that a course has worded are kept."""
    from autograder.course.translations import engine_catalogue

    with speaking(engine_catalogue(language)):
        code = clearer.code_stub["python"].replace("YOUR CODE HERE", _("YOUR CODE HERE"))
        text = clearer.text_stub.replace("YOUR ANSWER HERE", _("YOUR ANSWER HERE"))
    return {"code_stub": {"python": code}, "text_stub": text}


class AutogradeExporter(_Plugin, NotebookExporter):
    """Grades one student in confinement, and enters the scores."""

    _step = "Autograde"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._judges: dict[str, Judge] = {}
        self._plain: dict[str, tuple[Any, Any]] = {}
        self._graded: set[tuple[str, str]] = set()
        # Now, while nbgrader has removed nobody's earlier notebooks.
        with _reported(self.parent), chdir(self.parent.coursedir.root):
            for name in sorted(_assignments_of(self.parent) & self._settings.keys()):
                if self._settings[name].plain:
                    self._prove(name)

    def _prove(self, name: str) -> None:
        from autograder.gradebooks.nbgrader.plain.assignment import PlainAssignment

        assignment = PlainAssignment(self.parent, name, self._settings[name].trust_submissions)
        setup = self._open.enter_context(closing(assignment)).setup
        runner = setup.judge(self._sandbox(setup.policy))
        setup.prove(lambda errand: {"": errand.run(runner)})
        self._plain[name] = assignment, runner

    def _convert_plain(self, path: str, name: str, student: str) -> str:
        """All of a student's notebooks are graded when nbgrader asks for the first."""
        assignment, runner = self._plain[name]
        if (name, student) not in self._graded:
            self._graded.add((name, student))
            errand = assignment.errand(student, self.parent.coursedir.notebook_id)
            self._report(assignment.enter(errand.run(runner)))
        graded: Path = assignment.folders.of("autograded", student) / Path(path).name
        return graded.read_text("utf-8")

    def _report(self, result: Result) -> None:
        if result.score is None:
            self.parent.log.warning("%s needs manual grading: %r", result.student, result.message)
        if result.status == "grader_error":
            # So that the command fails, and the next run tries this student again.
            raise UserError(result.message)

    def _convert(self, path: str, name: str, student: str, resources: Any) -> Any:
        from autograder.grading.student import grade
        from autograder.reports import quiz_ids

        if name in self._plain:
            return self._convert_plain(path, name, student)
        # nbgrader makes two passes. The second is over what the first has written.
        if not any(path in paths for paths in self.parent.assignments.values()):
            return Path(path).read_text("utf-8")
        assignment = self._assignment(name)
        graded = grade(self._judge(name), assignment.task(student))
        assignment.enter([graded.record])
        write_all(assignment.folders.of("autograded", student), assignment.exchange_files(student))
        quiz = graded.result.quiz
        for doubt in quiz_ids.about(quiz, [student]) if quiz else ():
            self.parent.log.warning("The quiz of %s: %s", student, doubt)
        self._report(graded.result)
        return graded.notebook.decode()

    def _judge(self, name: str) -> "Judge":
        if name not in self._judges:
            setup = self._assignment(name).setup
            self._judges[name] = setup.judge(self._sandbox(setup.policy))
            self._open.callback(self._judges.pop, name)
        return self._judges[name]

    def _sandbox(self, policy: "Policy") -> "Sandbox":
        from autograder.sandbox import canary

        try:
            return self._open.enter_context(canary.verified(policy))
        except canary.Unconfined as error:
            hint = f'For nbgrader\'s commands, that is "trust_submissions" in {settings.FILE}.'
            raise UserError(f"{error} {hint}") from None


class GenerateFeedbackExporter(_Plugin, HTMLExporter):
    """Renders our feedback page, with the marks that the gradebook now holds."""

    _step, _stock = "GenerateFeedback", HTMLExporter

    def _convert(self, path: str, name: str, student: str, resources: Any) -> Any:
        from autograder.gradebooks.nbgrader import autograded

        if not (record := autograded.record_in(Path(path))):
            raise UserError(
                f"{path} holds no result of ours. Run: nbgrader autograde {name} --force"
            )
        assignment = self._assignment(name)
        assignment.rows.update_penalty(student)
        page = dict(assignment.pages([record]))[student]
        assignment.folders.clear_pages(student)
        # nbgrader writes the first.
        first, *others = assignment.page_names(student)
        resources["output_extension"] = Path(first).suffix
        write_all(assignment.folders.of("feedback", student), dict.fromkeys(others, page))
        return page.decode()
