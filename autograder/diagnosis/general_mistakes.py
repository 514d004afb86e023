"""Mistakes that any function can have, named from the error and from the names that it reads."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autograder.language import N_, phrase
from autograder.loading.survey import Definition, Raised
from autograder.results.model import Variable
from autograder.sandbox.child.serve import MEMORY_BYTES

HINTS = {
    "argument-order": (
        N_("The arguments are in another order."),
        "{advice}",
    ),
    "array-as-scalar": (
        N_("An array is used where a single number is needed."),
        N_(
            "NumPy refuses this even though the array holds just one number. Look at the shapes "
            "on the marked line; .item() takes the number out."
        ),
    ),
    "caret-for-power": (
        N_("^ is not a power in Python."),
        N_("It works on the bits of whole numbers. A power is written **, as in a ** 2."),
    ),
    "changes-arguments": (
        N_("It changes its arguments."),
        N_(
            "An assignment such as a -= b or a[j] = b writes into the caller's own array. "
            "Work on a copy, or build a new array."
        ),
    ),
    "endless-recursion": (
        N_("The calls nest without end."),
        N_("A function keeps calling itself. Check that it reaches a case where it stops."),
    ),
    "exits": (
        N_("It exits instead of returning."),
        N_("exit() ends the whole program. Hand the result back with return."),
    ),
    "forbidden": (
        N_("It uses something that this exercise forbids."),
        N_("Write it without {name}: doing that work yourself is the exercise."),
    ),
    "keeps-state": (
        N_("The same call gives different results."),
        N_(
            "The result depends on earlier calls or on chance. Look for a list as a default "
            "argument, a variable that outlives the call, or random numbers."
        ),
    ),
    "missing-import": (
        N_("A library is used, but not imported."),
        N_("Your work needs the line {line}, above the functions."),
    ),
    "missing-library": (
        N_("It needs a module that is not there."),
        N_(
            "Use the libraries in requirements.txt. Install an optional one with pip before you "
            "use it. Hand in any file of your own that you import."
        ),
    ),
    "other-results": (N_("It returns its results in another form."), "{advice}"),
    "other-shapes": (
        N_("It is written for other shapes."),
        "{advice}",
    ),
    "out-of-memory": (
        N_("It ran out of memory."),
        N_("It asked for more than {megabytes} MB. Look for a list or array that keeps growing."),
    ),
    "outdated-call": (
        N_("This is no longer in the library."),
        N_("Older tutorials use {old}, which has since been removed. Write {new} instead."),
    ),
    "prints-instead-of-returning": (
        N_("The result is printed, but not returned."),
        N_("print only shows a value. The caller gets it only through return."),
    ),
    "python2-syntax": (
        N_("This is Python 2."),
        N_("In Python 3, print needs brackets, as in print(x), and xrange is called range."),
    ),
    "reads-global": (
        N_("It reads a variable from outside the function."),
        N_(
            "{name} is not set inside the function, so it comes from the top level of your file, "
            "whatever data is passed in. Work it out from the arguments."
        ),
    ),
    "returns-nothing": (
        N_("Nothing is returned."),
        N_("The function ends without a result. Check that every path reaches a return."),
    ),
    "stub-left": (
        N_("The placeholder is still there."),
        N_("Your code reaches raise NotImplementedError. Delete that line."),
    ),
    "syntax-error": (
        N_("Python cannot read this code."),
        N_("Look at the marked line and the one above it: brackets, colons and indentation."),
    ),
    "similar-name": (
        N_("A function has nearly this name."),
        N_("You have a function {other}. If that is your answer, rename it to {name}."),
    ),
    "wrong-name": (
        N_("It is defined under another name."),
        "{advice}",
    ),
    "wrong-parameters": (
        N_("It takes other parameters."),
        N_("The checks call it with ({parameters}). Keep the def line as the handout has it."),
    ),
}

_PYTHON_2 = re.compile(
    r"Missing parentheses in call to|multiple exception types must be|"
    r"name '(xrange|raw_input|unicode|long)' is not defined"
)
_ARRAY_AS_SCALAR = re.compile(
    r"arrays can be converted to Python scalars|^setting an array element with a sequence\.$|"
    r"unsupported format string passed to numpy"
)
# By the error's text: what was removed, and what replaces it. NumPy explains most others itself.
_OUTDATED = {
    r"'numpy.ndarray' object has no attribute 'ptp'|`ptp` was removed": ("a.ptp()", "np.ptp(a)"),
    r"unexpected keyword argument 'delim_whitespace'": ("delim_whitespace=True", r'sep=r"\s+"'),
    r"'(DataFrame|Series)' object has no attribute 'as_matrix'": (".as_matrix()", ".to_numpy()"),
    r"'(DataFrame|Series)' object has no attribute 'ix'": (".ix", ".iloc"),
}
_USUAL_IMPORTS = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
_CARET = re.compile(r"ufunc 'bitwise_xor'|operand type\(s\) for \^")
_BY_TYPE = {
    "SyntaxError": "syntax-error",
    "IndentationError": "syntax-error",
    "TabError": "syntax-error",
    "NotImplementedError": "stub-left",
    "ModuleNotFoundError": "missing-library",
    "MemoryError": "out-of-memory",
    "RecursionError": "endless-recursion",
    "SystemExit": "exits",
}


@dataclass(frozen=True)
class Named:
    """A mistake that has been recognised."""

    mistake: str
    title: str
    hint: str


def needs_no_details(mistake: str) -> bool:
    """Whether it is a general mistake that can be given by its name alone."""
    return mistake in HINTS and "{" not in HINTS[mistake][1]


def named(mistake: str, **details: object) -> Named:
    """A general mistake, with its hint filled in."""
    title, hint = HINTS[mistake]
    return Named(
        mistake,
        title,
        phrase(hint, megabytes=MEMORY_BYTES >> 20, **details) if "{" in hint else hint,
    )


def from_exception(
    raised: Raised, parameters: str | None, never_global: Collection[str]
) -> Named | None:
    """Names a mistake that the exception proves, whatever else the code does."""
    if raised.name.casefold() in never_global and raised.traceback:
        # It has a cause if the top level does try to set the name.
        if raised.cause:
            return named("reads-global", name=raised.name)
        # `x` for the parameter `X` is a slip of the pen, which the NameError says well enough.
        if raised.name.casefold() not in (parameters or "").casefold().split(", "):
            hint = phrase(
                "Work {name} out from the arguments, inside the function.", name=raised.name
            )
            return Named("reads-global", N_("It reads a variable that it does not set."), hint)
    cause = raised.root
    if _PYTHON_2.search(cause.text):
        return named("python2-syntax")
    if cause.name in _USUAL_IMPORTS:
        return named("missing-import", line=f"import {_USUAL_IMPORTS[cause.name]} as {cause.name}")
    if cause.type == "TypeError" and _CARET.search(cause.text):
        return named("caret-for-power")
    for pattern, (old, new) in _OUTDATED.items():
        if re.search(pattern, cause.text):
            return named("outdated-call", old=old, new=new)
    if cause.type in _BY_TYPE:
        return named(_BY_TYPE[cause.type])
    if (
        parameters is not None
        and cause.type == "TypeError"
        and not cause.traceback
        and "argument" in cause.text
    ):
        return named("wrong-parameters", parameters=parameters)
    return None


def from_conversion(raised: Raised, operands: Sequence[Variable]) -> Named | None:
    """Names an array of one number that was used as a number."""
    shapes = [operand.shape for operand in operands if operand.shape]
    is_single = shapes and set(re.findall(r"\d+", shapes[-1])) == {"1"}
    return named("array-as-scalar") if is_single and _ARRAY_AS_SCALAR.search(raised.text) else None


def from_globals(
    definition: Definition, never_global: Collection[str], raised: Raised | None
) -> Named | None:
    """Names a function that reads the data from the top level. It may well read a constant."""
    # An error of another kind is the first thing to fix, and this hint would not explain it.
    if raised and not raised.name and raised.type not in ("ValueError", "IndexError"):
        return None
    for name, sources in definition.variables.items():
        if any(source.casefold() in never_global for source in (name, *sources)):
            return named("reads-global", name=name)
    return None


def from_unused_parameter(definition: Definition) -> Named | None:
    """Names a function that reads one top-level variable, and ignores one parameter."""
    if len(definition.unused_parameters) == len(definition.variables) == 1:
        return named("reads-global", name=next(iter(definition.variables)))
    return None
