"""The kinds of part. Each is a `Part`, and the judge knows no more of them than that."""

from autograder.evaluation.parts.base import Context, Part
from autograder.evaluation.parts.defined import DefinedPart
from autograder.evaluation.parts.joint import JointPart
from autograder.evaluation.parts.quiz import QuizPart
from autograder.evaluation.parts.variable import VariablePart
from autograder.evaluation.parts.written import WrittenPart

__all__ = ["Context", "Part", "parts_of"]


def parts_of(context: Context) -> dict[str, Part]:
    """The assignment's parts, in the order in which they are shown."""
    manifest = context.spec.manifest
    kinds: dict[str, type[Part]] = {
        **dict.fromkeys([*manifest.functions, *manifest.classes], DefinedPart),
        **dict.fromkeys(manifest.variables, VariablePart),
        **dict.fromkeys(manifest.parts, JointPart),
        **dict.fromkeys(context.spec.written, WrittenPart),
    }
    parts: dict[str, Part] = {}
    for name in context.spec.points:
        parts[name] = kinds.get(name, QuizPart)(name, context, parts)
    return parts
