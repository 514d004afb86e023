"""Works out who belongs in a results folder: this run's students, and those of earlier runs."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.grading.student import KeptWork
from autograder.intake.submissions import Submission
from autograder.intake.uploads import fetch
from autograder.results.model import Result
from autograder.results.store import Store


@dataclass
class Members:
    """The class after a run. Every dictionary is by student."""

    # What each student is graded from.
    sources: dict[str, Submission | KeptWork] = field(default_factory=dict)
    # Results whose work the folder does not hold, so that they cannot be graded again.
    fixed: dict[str, Result] = field(default_factory=dict)
    # From a former name to the present one.
    renamed: dict[str, str] = field(default_factory=dict)
    # Whose files are to be removed.
    dropped: list[str] = field(default_factory=list)


def gather(store: Store, submissions: Sequence[Submission], prune: bool) -> Members:
    """Adds the folder's earlier students to `submissions`, unless they are to be pruned."""
    members = Members({each.student: each for each in submissions})
    by_name = {folded(each.student): each for each in submissions}
    by_id: dict[tuple[str, str], Submission] = {
        (each.identity.lms, each.identity.id): each for each in submissions if each.identity
    }
    earlier = store.run().students if store.exists() else ()
    for name in [name for name in earlier if name not in members.sources]:
        kept = store.kept_work(name, KeptWork) or store.result_if_whole(name)
        if same := by_name.get(folded(name)) or _with_same_id(kept, by_id):
            members.renamed[name] = same.student
        if same or prune or not kept:
            members.dropped.append(name)
        elif isinstance(kept, KeptWork):
            members.sources[name] = kept
        else:
            members.fixed[name] = kept
    return members


def folded(name: str) -> str:
    """A name without its case and form. No two students of a class have the same."""
    return unicodedata.normalize("NFKC", name).casefold()


def _with_same_id(
    kept: KeptWork | Result | None, by_id: Mapping[tuple[str, str], Submission]
) -> Submission | None:
    """Finds the submission that the LMS says is the same student's."""
    if not kept or not kept.identity:
        return None
    found = by_id.get((kept.identity.lms, kept.identity.id))
    # Moodle numbers groups and participants apart, so there the files must be the same too.
    if found and kept.identity.lms == "moodle":
        return found if isinstance(kept, KeptWork) and kept.digest == fetch(found).digest else None
    return found
