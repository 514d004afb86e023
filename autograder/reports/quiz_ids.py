"""The quiz ids that staff should look at: missing, shared, or not the student's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from autograder.quiz.variants import STAFF, folded_id
from autograder.results.model import QuizCopy, Result


def doubts(results: Sequence[Result]) -> list[tuple[str, str]]:
    """Each student with a sentence. Those whose points may be wrong come first."""
    holders = defaultdict(list)
    for result in results:
        if result.quiz and result.quiz.student_id:
            holders[folded_id(result.quiz.student_id)].append(result.student)
    found = []
    for result in results:
        if not (copy := result.quiz):
            continue
        who = result.identity
        sharing = holders[folded_id(copy.student_id)]
        said = about(copy, [result.student, *([who.id, who.name] if who else [])])
        if others := [name for name in sharing[:4] if name != result.student][:3]:
            more = f" and {len(sharing) - 4} more" if len(sharing) > 4 else ""
            said.append(f"Shares the id {copy.student_id!r} with {', '.join(others)}{more}.")
        urgent = copy.outdated or folded_id(copy.student_id) in ("", STAFF)
        found += [(not urgent, not others, result.student, " ".join(said))] if said else []
    return [(student, text) for *_rank, student, text in sorted(found)]


def about(copy: QuizCopy, names: Iterable[str]) -> list[str]:
    """What is odd about one quiz, which was handed in under these names and ids."""
    said, given = [], folded_id(copy.student_id)
    # A name may be an e-mail address, or hold the id among other words, as in ada_1815.
    forms = {form for n in names for form in (n, n.partition("@")[0], *re.split(r"[\W_]+", n))}
    own = set(map(folded_id, forms)) - {""}
    if not given:
        said.append("Gave answers but no id, so the quiz has earned nothing.")
    elif given == STAFF:
        said.append("Gave the reference's id, and so was marked by the reference's answers.")
    elif not {given, folded_id(copy.student_id.partition("@")[0])} & own:
        said.append(f"Gave the id {copy.student_id!r}, but handed in under another.")
    if copy.outdated:
        said.append("Answered another version of the quiz, so the marks may be wrong.")
    return said
