"""After grading: overriding a score, accepting another answer, and reproducing a failure."""

import difflib
from collections.abc import Collection

from msgspec.structs import replace

from autograder.course.prepare import Prepared
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.grading import batch, members
from autograder.grading.student import judged, loaded
from autograder.quiz import accepting
from autograder.reports.summary import Summary
from autograder.results.model import Override, Result
from autograder.results.store import Adjustments, Store
from autograder.sandbox import canary


def override(store: Store, student: str, part: str, new: Override | None) -> Summary:
    """Sets one part's score and regrades. With None, the checks' score stands again."""

    def change(adjustments: Adjustments, prepared: Prepared) -> None:
        own, points = adjustments.overrides.setdefault(student, {}), prepared.spec.points
        # One that is left over from a former student or part can be undone too.
        if not new and part in own:
            del own[part]
            return
        require_known("student", student, store.run().students)
        require_known("part", part, points)
        if part in prepared.spec.written:
            raise UserError(f"{part} is a written answer. Give it a mark with `marks`.")
        if not new:
            raise UserError(f"{student} has no override for {part}.")
        if not 0 <= new.score <= points[part]:
            raise UserError(f"A score for {part} lies between 0 and {points[part]:g}.")
        if not new.reason.strip():
            raise UserError("Give the reason with --reason. The student will see it.")
        own[part] = new

    return batch.adjust(store, change)


def accept(store: Store, item: str, typed: str, undo: bool = False) -> Summary:
    """Accepts another answer to a quiz item, and regrades those who gave it."""

    def change(adjustments: Adjustments, prepared: Prepared) -> None:
        spec, keys = prepared.spec, prepared.secrets.keys
        # A scenario is named after its question, with a full stop between them.
        names = {name: (name, "") for name in keys} | {
            f"{name}.{variant.scenario}": (name, variant.scenario)
            for name, key in keys.items()
            for variant in key.variants.values()
        }
        require_known("quiz item", item, names)
        name, scenario = names[item]
        found = accepting.read(
            name, spec.questions[name], keys[name], scenario, typed, spec.wordings
        )
        for entry, given in found.items():
            others = tuple(one for one in adjustments.accepted.get(entry, ()) if one != given)
            adjustments.accepted[entry] = others if undo else (*others, given)

    return batch.adjust(store, change)


def reproduce(store: Store, student: str) -> Result:
    """Grades one student afresh, showing failures on the grading inputs. It stores nothing."""
    run = store.run()
    roster = batch.roster_if_needed(run)
    found = members.gather(store, roster.submissions if roster else (), prune=False)
    if student in found.fixed:
        raise UserError(f"{store.folder} does not hold the work of {student}. Run `grade` on it.")
    require_known("student", student, found.sources)
    with batch.opened(store, run) as (setup, sandbox):
        prepared = setup.prepared
        keys = accepting.widened(prepared.secrets.keys, store.adjustments().accepted)
        secrets = replace(prepared.secrets, keys=keys)
        canary.verify(sandbox)
        judge = Judge(prepared.spec, prepared.checks, sandbox, secrets, appeal=True)
        return judged(judge, student, loaded(found.sources[student]))[0]


def require_known(kind: str, name: str, known: Collection[str]) -> None:
    """Refuses a name that is not among `known`, and suggests some that are."""
    if name not in known:
        close = difflib.get_close_matches(name, known) or list(known)[:8]
        raise UserError(f"There is no {kind} {name!r}. Did you mean: {', '.join(close)}?")
