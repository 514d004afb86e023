"""The course's own preprocessors, in nbgrader's order, cut where the notebook is run."""

import re
from collections.abc import Iterable
from typing import Any
from unittest.mock import patch

import jsonschema
from nbconvert.exporters.exporter import ResourcesDict
from nbconvert.exporters.notebook import NotebookExporter
from nbgrader.nbgraderformat import MetadataValidator, common
from nbgrader.preprocessors import Execute, SaveAutoGrades

from autograder.errors import UserError
from autograder.gradebooks.nbgrader.plain.gradebook import SharedGradebook


class Steps:
    """`converter` is nbgrader's `Autograde`, and brings the course's configuration."""

    def __init__(self, converter: Any, gradebook: SharedGradebook) -> None:
        self._coursedir, self._gradebook = converter.coursedir, gradebook
        self._exporter = NotebookExporter(parent=converter, config=converter.config)
        steps = self._made([*converter.sanitize_preprocessors, *converter.autograde_preprocessors])
        runners = [step for step in steps if any(_executes(kind) for kind in type(step).__mro__)]
        if [type(step) for step in runners] != [Execute]:
            raise UserError(
                "The course's autograde_preprocessors must hold nbgrader's own Execute, once, "
                "since that is the step that autograder replaces."
            )
        self.execute = runners[0]
        running = steps.index(self.execute)
        savers = (n for n, step in enumerate(steps) if isinstance(step, SaveAutoGrades))
        saving = next(savers, len(steps))
        self.preparing, self.tidying = steps[:running], steps[running + 1 : saving]
        self.scoring, self.closing = steps[saving : saving + 1], steps[saving + 1 :]
        # Addresses differ from one run to the next.
        self.settings = re.sub(r" at 0x\w+", "", repr([_settings(step) for step in steps]))
        self._schemas = _CompiledSchema(MetadataValidator().schema)

    def _made(self, classes: Iterable[Any]) -> list[Any]:
        self._exporter._preprocessors = []
        for each in classes:
            self._exporter.register_preprocessor(each)
        return self._exporter._preprocessors

    def resources(self, student: str, notebook: str, folder: object) -> Any:
        """What nbgrader tells a preprocessor about a notebook."""
        names = {"student": student, "assignment": self._gradebook.name, "notebook": notebook}
        return ResourcesDict(
            unique_key=notebook,
            output_files_dir=f"{notebook}_files",
            output_extension=".ipynb",
            nbgrader=names | {"db_url": self._coursedir.db_url},
            metadata=ResourcesDict(name=notebook, path=str(folder)),
        )

    def apply(self, steps: Iterable[Any], notebook: Any, resources: Any) -> Any:
        """Gives the notebook as the steps leave it. `resources` is changed in place."""
        with self._gradebook.shared(), patch.object(common, "jsonschema", self._schemas):
            for step in steps:
                if not type(step).__module__.startswith(("nbgrader.", "nbconvert.")):
                    # It may open the gradebook itself, or keep something from the last notebook.
                    self._gradebook.commit()
                    step = self._made([type(step)])[0] if hasattr(step, "parent") else step
                notebook, changed = step(notebook, resources)
                resources.update(changed)
        return notebook


class _CompiledSchema:
    """Stands in for `jsonschema`, whose `validate` checks the schema itself anew for each cell."""

    def __init__(self, schema: Any) -> None:
        self._validator = jsonschema.validators.validator_for(schema)(schema)

    def validate(self, instance: Any, schema: Any) -> None:
        if schema == self._validator.schema:
            self._validator.validate(instance)
        else:
            jsonschema.validate(instance, schema)


def _executes(kind: type) -> bool:
    return kind.__name__ == "ExecutePreprocessor"


def _settings(step: Any) -> object:
    names = sorted(step.trait_names(config=True)) if hasattr(step, "trait_names") else ()
    return type(step), [(name, getattr(step, name)) for name in names]
