"""How long the students' own functions take on the grading inputs, with nothing around them."""

import time
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from io import StringIO

from autograder.intake.reading import notebook_source
from autograder.loading.loader import Loader
from autograder.loading.plan import Plan
from autograder.loading.program import Program
from autograder.sandbox import wire


def seconds_each(prepared, paths):
    """Only the calls that every student gets: those that explain a failure count as ours."""
    examples = [e for recorded in prepared.secrets.grading.values() for e in recorded.examples]
    calls = [call for example in examples for call in example.script if call]
    names, total = prepared.spec.manifest.spellings(), 0.0
    for path in paths:
        source = notebook_source(path.name, path.read_bytes())
        program = Program(Plan((source,), names, prepared.spec.name))
        functions = {}
        for name, choice in program.chosen.items():
            with suppress(NameError):
                functions[name] = Loader(program).load(*choice)
        decoded = [wire.read_request(call) for call in calls]
        with (
            warnings.catch_warnings(action="ignore"),
            redirect_stderr(StringIO()),
            redirect_stdout(StringIO()),
        ):
            start = time.thread_time()
            for call in decoded:
                with suppress(Exception):
                    functions[call.target](*call.args)
            total += time.thread_time() - start
    return total / len(paths)
