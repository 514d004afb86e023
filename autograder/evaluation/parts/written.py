"""A written answer as a part of the grade. A person marks it, so here it is worth nothing."""

from collections.abc import Sequence

from autograder.evaluation.parts.base import Part
from autograder.evaluation.run import SubmissionRun
from autograder.intake.written import PLACEHOLDER
from autograder.language import phrase
from autograder.results.model import Failure, PartResult
from autograder.sources import Source
from autograder.spec.compiled import PublicSpec


class WrittenPart(Part):
    """It is unattempted while its place in the handout is empty. Nothing else can fail it."""

    def result(self, run: SubmissionRun) -> PartResult:
        # A notebook's own `check` sees no text cells, and so no place for the answer.
        if answer_in(run.sources, self.name, self.context.spec) != "":
            return PartResult("passed", 0.0, 0.0, by_hand=True)
        problem = phrase("Write your answer in the place of YOUR ANSWER HERE.")
        return PartResult("unattempted", 0.0, 0.0, failure=Failure(problem), by_hand=True)


def answer_in(sources: Sequence[Source], name: str, spec: PublicSpec) -> str | None:
    """What the files hold for this answer, or None if they have no place for it."""
    texts = [text for source in sources for found, text in source.written if found == name]
    for placeholder in (PLACEHOLDER, spec.catalogue.get(PLACEHOLDER, PLACEHOLDER)):
        texts = [text.replace(placeholder, "").strip() for text in texts]
    return "\n\n".join(dict.fromkeys(filter(None, texts))) if texts else None
