"""Finds the line of a slip, by trying small edits until the checks pass. No edit is ever shown.

Its effort is bounded by counts, so the same work gets the same line under any load.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice

import msgspec
from msgspec.structs import replace

from autograder.checks.caller import Step
from autograder.checks.failure import CheckFault
from autograder.checks.running import replay_example
from autograder.diagnosis.probes import is_lone_call
from autograder.edits.edit import Size
from autograder.evaluation.parts import Context
from autograder.evaluation.replay import Verdict
from autograder.evaluation.run import SubmissionRun
from autograder.results.model import PartResult, Place
from autograder.sandbox import wire
from autograder.sandbox.session import Stop
from autograder.sandbox.wire import ListedEdit
from autograder.sources import Source

MAX_SUSPECTS = 3
# What one part's search may do, in units of about a microsecond.
_EFFORT, _SHARED_EFFORT = 330_000, 420_000
# What it costs to make an edit and a request, and to run a line of the student's.
_EDIT_COST, _REQUEST_COST, _SLOW_REQUEST_COST, _STEP_COST = 400, 60, 1_000, 3
_LEAST_LIMIT, _TRIAL_LIMIT, _CHECKS_LIMIT = 600, 20_000, 1_000_000
# Later hurdles may be larger inputs than the first.
_LATER_LIMITS = 8
# How often all the checks may be run, and how many calls that may come to.
_MAX_FULL_RUNS, _FULL_RUN_CALLS = 24, 2_000
_MAX_PARTIAL_FIXES = 3
_MAX_PAIRED, _MAX_SYMBOLS = 40, 22
_BATCH = 64
_FEW_CALLS = 3

# The edits that are made together, by their numbers.
Edits = tuple[int, ...]
# A file, a cell and a line.
Line = tuple[str, int | None, int]


def with_suspects(
    context: Context, run: SubmissionRun, parts: Mapping[str, PartResult]
) -> Iterator[tuple[str, PartResult]]:
    """Those of the unexplained parts in which a line to look at is found."""
    # Drawing is too slow to try edits on, and a wrong plot has its picture.
    open_to_it = run.survey.readings.keys() - set(context.spec.manifest.plots())
    names = [n for n in run.unexplained if n in open_to_it and parts[n].status != "blocked"]
    for name in names:
        effort = min(_EFFORT, _SHARED_EFFORT // len(names))
        places, together = _Search(context, run, name).suspects(effort)
        if places:
            found = replace(parts[name], suspect=places[0], other_suspects=places[1:])
            yield name, replace(found, together=together)


class _Undecided(Exception):
    """The check has got further than the outcomes that are at hand."""


class _Search:
    """For one part. Each edit meets the inputs that others failed on before it meets the rest."""

    def __init__(self, context: Context, run: SubmissionRun, name: str) -> None:
        self._spec, self._replay, self._name = context.spec, context.replay, name
        attempt, tier, self._verdict = run.unexplained[name]
        self._session, self._choice = run.session(attempt.supplied), attempt.way.choice
        self._sources = run.sources
        # Those that an edit must pass, tier by tier.
        self._checks = [
            tuple(c for c in context.checks if (c.terms.part, c.terms.tier) == (name, each))
            for each in dict.fromkeys(("core", tier))
        ]
        self._listed: list[ListedEdit] = []
        self._hurdles: list[Verdict] = []
        self._tries_left, self._limit = 0, _TRIAL_LIMIT
        recorded = (context.replay.recording[check.name] for check in self._checks[0])
        calls = sum(len(example.script) for each in recorded for example in each.examples)
        self._full_runs_left = max(
            MAX_SUSPECTS, min(_MAX_FULL_RUNS, _FULL_RUN_CALLS // (calls + 1))
        )
        self._judged: dict[tuple[bytes, ...], bool] = {}
        # The edits that get past the first hurdle.
        self._helpful: list[Edits] = []

    def suspects(self, effort: int) -> tuple[tuple[Place, ...], bool]:
        """The lines of the smallest edits that are enough, and whether all must be changed."""
        found: list[list[Line]] = []
        self._session.renew(self._name)
        with suppress(Stop, CheckFault, wire.WireError, msgspec.ValidationError):
            self._begin(effort)
            for candidates in self._rounds() if self._hurdles else ():
                self._sift(candidates, found)
                if found:
                    break
        self._session.choose(self._name, self._choice)
        alone = [lines[0] for lines in found if len(lines) == 1]
        chosen = alone or next(iter(found), [])
        places = tuple(filter(None, (_place(self._sources, *line) for line in chosen)))
        return places, not alone and len(places) > 1

    def _begin(self, effort: int) -> None:
        """Lists the edits, and sees by the work as it stands how many can be afforded."""
        name = self._name
        self._hurdles = [self._verdict] if self._verdict else self._failures((), _TRIAL_LIMIT)[:1]
        if not self._hurdles:
            return
        [verdict] = self._hurdles
        self._get_past(verdict, [()], _TRIAL_LIMIT)
        asked = [wire.request(name, "findings", [what]) for what in ("steps", "edits")]
        found = [wire.outcome(reply).value for reply in self._session.run_all(name, asked)]
        steps, self._listed = msgspec.convert(found, tuple[int, list[ListedEdit]])
        steps = max(steps, 0) if self._verdict else _LEAST_LIMIT
        self._limit = max(_LEAST_LIMIT, min(3 * steps, _TRIAL_LIMIT))
        imports = self._session.definition(name, name).imports
        is_slow = verdict.functions or any(map(self._spec.libraries.modules.get, imports))
        each = _SLOW_REQUEST_COST if is_slow else _REQUEST_COST
        self._tries_left = effort // (
            _EDIT_COST + _STEP_COST * steps + each * len(_deciding(verdict))
        )

    def _rounds(self) -> Iterator[Sequence[Edits]]:
        """Single edits by their size, and then the likeliest pairs."""
        declared = self._spec.manifest.declared()[self._name]
        forbidden = {entry.rpartition(".")[2] for entry in declared.forbid}
        by_size: dict[int, list[int]] = defaultdict(list)
        by_kind: dict[str, list[int]] = defaultdict(list)
        for number, (*_, size, kind) in enumerate(self._listed):
            if not any(word in kind for word in forbidden):
                by_size[size].append(number)
                by_kind[kind] += [number] * (size <= Size.ADDITION)
        sized = [by_size[size] for size in sorted(by_size)]
        yield from ([(number,) for number in alike] for alike in sized)
        several = [alike for alike in by_kind.values() if 1 < len(alike) <= MAX_SUSPECTS]
        yield list(dict.fromkeys(e for a in several for e in (*combinations(a, 2), tuple(a))))
        best = self._most_helpful()
        # The first hurdle is behind these, so it is the last that tell them apart.
        self._hurdles.reverse()
        on_top = [[(*first, second) for second in alike for first in best] for alike in sized]
        yield from on_top[:1]
        yield list(combinations(by_size[Size.SYMBOL][:_MAX_SYMBOLS], 2))
        yield from on_top[1:]
        by_line = defaultdict(list)
        for number in (number for alike in sized for number in alike):
            by_line[self._listed[number][:3]].append(number)
        # With what effort is left. Each line's edits stand in order of size.
        pairs = [
            (second, (alike[first], alike[second]))
            for alike in by_line.values()
            for first, second in combinations(range(min(len(alike), _MAX_PAIRED)), 2)
        ]
        yield [edits for _, edits in sorted(pairs)]

    def _most_helpful(self) -> list[Edits]:
        """Of the edits that pass the first hurdle, those that pass most others."""
        passed = Counter(helpful := self._helpful[:_MAX_PAIRED])
        for hurdle in self._hurdles[1:] if self._tries_left > 0 else ():
            passed.update(self._get_past(hurdle, helpful, self._limit * _LATER_LIMITS))
        return [edits for edits, _ in passed.most_common(_MAX_PARTIAL_FIXES)]

    def _sift(self, candidates: Sequence[Edits], found: list[list[Line]]) -> None:
        """Adds the lines of those that pass every check. One that fails gives a new hurdle."""
        passed = 0
        while candidates and len(found) < MAX_SUSPECTS and self._full_runs_left:
            if passed < len(self._hurdles):
                candidates = candidates[: max(self._tries_left, 0) if not passed else None]
                self._tries_left -= len(candidates)
                limit = self._limit * (1 + _LATER_LIMITS * passed)
                candidates = self._get_past(self._hurdles[passed], candidates, limit)
                self._helpful += [] if passed else candidates
                passed += 1
                continue
            edits, *candidates = candidates
            lines = list(dict.fromkeys(self._listed[number][:3] for number in sorted(edits)))
            if lines not in found:
                self._full_runs_left -= 1
                if failed := self._failures(edits, _CHECKS_LIMIT):
                    self._hurdles.append(min(failed, key=lambda verdict: verdict.size))
                else:
                    found.append(lines)

    def _get_past(self, hurdle: Verdict, candidates: Sequence[Edits], limit: int) -> list[Edits]:
        """Those that do. They are sent in batches, unless the check passes a function."""
        name, session, kept = self._name, self._session, []
        requests = [] if hurdle.functions else [step.request for step in _deciding(hurdle)]
        size = _BATCH if requests else 1
        session.choose(name, self._choice)
        for start in range(0, len(candidates), size):
            batch = candidates[start : start + size]
            making = (wire.request(name, "edit", [list(edits), limit]) for edits in batch)
            asked = [request for first in making for request in (first, *requests)]
            replies = iter(session.run_all(name, asked, fresh=True))
            for edits in batch:
                made, *outcomes = islice(replies, len(requests) + 1)
                if made == wire.NOTHING and (
                    self._may_pass(hurdle, requests, outcomes)
                    if requests
                    else self._holds(hurdle, lambda request: session.run(name, [request])[0])
                ):
                    kept.append(edits)
        return kept

    def _may_pass(self, hurdle: Verdict, requests: list[bytes], outcomes: list[bytes]) -> bool:
        key = (*requests[-1:], *outcomes)
        if key not in self._judged:
            passed = hurdle.steps[: len(hurdle.steps) - len(requests)]
            known = iter([*passed, *zip(requests, outcomes, strict=True)])

            def ask(request: bytes) -> bytes:
                asked, outcome = next(known, (None, b""))
                if asked != request:
                    raise _Undecided
                return outcome

            self._judged[key] = True
            with suppress(_Undecided):
                self._judged[key] = self._holds(hurdle, ask)
        return self._judged[key]

    def _holds(self, hurdle: Verdict, ask: wire.Ask) -> bool:
        assert hurdle.example
        recorded, name = self._spec.practice[hurdle.check.name], self._name
        uses = {name: self._session.definition(name, name).uses}
        ending = replay_example(
            self._spec.manifest, hurdle.check, recorded, hurdle.example, ask, uses
        )
        return not ending.failed

    def _failures(self, edits: Edits, limit: int) -> list[Verdict]:
        """The checks that fail, of the first tier in which any does."""
        self._session.choose(self._name, replace(self._choice, edits=edits, steps=limit))
        for checks in self._checks:
            verdicts = self._replay.run(self._session, self._name, checks)
            if failed := [verdict for verdict in verdicts if verdict.failed]:
                return failed
        return []


def _deciding(verdict: Verdict) -> Sequence[Step]:
    """The steps that an edit is first tried on. Of a table of cases, it is the last that failed."""
    assert verdict.example
    name, steps = verdict.check.terms.part, verdict.steps
    is_compared = any(
        a.request == step.request for a in verdict.example.answers for step in steps[-1:]
    )
    is_table = is_compared or len(steps) > _FEW_CALLS
    return steps[-1:] if is_table and all(is_lone_call(s.request, name) for s in steps) else steps


def _place(sources: Sequence[Source], file: str, number: int | None, line: int) -> Place | None:
    """The text comes from what was handed in, since the child may hold the staff's helpers."""
    for cell in (cell for source in sources if source.path == file for cell in source.cells):
        lines = cell.text.split("\n")
        if cell.number == number and 1 <= line <= len(lines):
            return Place(file, number, line, code=lines[line - 1].strip()[:200])
    return None
