"""Says in plain words what an exception means."""

import re

from autograder.language import N_, joined, phrase
from autograder.loading.survey import Raised
from autograder.results.model import Variable
from autograder.sandbox.wire import Inspection

# By the start of the exception's type and text. The first that matches counts.
_MEANINGS = {
    r"ValueError: (matmul: .*mismatch|shapes .* not aligned)": N_(
        "The two sides of a matrix product do not fit. The left side needs as many columns as "
        "the right side has rows."
    ),
    r"ValueError: (operands could not be broadcast|non-broadcastable output)": N_(
        "Two arrays are combined number by number, but their shapes do not fit."
    ),
    r"ValueError: (could not broadcast input|shape mismatch: value)": N_(
        "An array is stored in a place that has another shape."
    ),
    r"ValueError: setting an array element with a sequence\.$|"
    r"TypeError: .*arrays can be converted to Python scalars": N_(
        "An array is used where a single number is needed."
    ),
    r"ValueError: all the input array": N_("Arrays are joined, but their shapes do not fit."),
    r"ValueError: cannot reshape": N_("The new shape does not hold as many numbers as the array."),
    r"ValueError: The truth value of": N_(
        "A whole array is used as one yes or no. Python cannot tell which of its items you mean."
    ),
    r"ValueError: (too many|not enough) values to unpack": N_(
        "There are not as many names on the left as there are values on the right."
    ),
    r"ValueError: .*(empty sequence|argument is empty|zero-size array)": N_(
        "It looks for the largest or smallest item of something that is empty."
    ),
    r"ValueError: .* not in list": N_("It looks for an item that is not in the list."),
    r"ValueError: (could not convert string|invalid literal)": N_(
        "Text that is not a number is turned into a number."
    ),
    r"ValueError: (math domain error|expected a (positive|nonnegative) input)": N_(
        "A mathematical function is given a number that it is not defined for."
    ),
    r"AxisError": N_("It asks for an axis that the array does not have. The first axis is 0."),
    r"LinAlgError: Singular": N_("It inverts a matrix that has no inverse."),
    r"LinAlgError: .*(square|two-dimensional)": N_("This needs a square matrix, and got none."),
    r"UFuncTypeError: Cannot cast|_UFuncOutputCastingError": N_(
        "An array of whole numbers is changed in place, and cannot hold fractions."
    ),
    r"IndexError: (too many indices|invalid index to scalar)": N_(
        "It uses more indices than the value has dimensions."
    ),
    r"IndexError: pop from empty": N_("It takes an item out of an empty list."),
    r"IndexError: .*out of (range|bounds)": N_(
        "It asks for a position that does not exist. Positions run from 0 to the length minus 1."
    ),
    r"IndexError: only integers|TypeError: .*(indices must be|interpreted as an integer)": N_(
        "A whole number is needed here, as a position or a count, and it is something else."
    ),
    r"KeyError": N_("It looks up a key or a label that is not there."),
    r"ZeroDivisionError": N_("It divides by zero."),
    r"OverflowError": N_("A number has become too large to work with."),
    r"UnboundLocalError: .*?'(?P<name>\w+)'": N_("{name} is used before it is given a value."),
    r"NameError: name '(?P<name>\w+)' is not": N_("{name} is used, but was never given a value."),
    r"(Type|Attribute)Error: .*'NoneType'": N_(
        "A value is None. A function without return gives None, and so do methods such as "
        "append and sort."
    ),
    r"AttributeError: .* has no attribute '(?P<name>\w+)'": N_(
        "This value has nothing that is called {name}."
    ),
    r"TypeError: .* is not callable": N_("Round brackets follow something that is no function."),
    r"TypeError: .* is not subscriptable": N_(
        "Square brackets follow something that has no items."
    ),
    r"TypeError: .*(not iterable|non-iterable|has no len|unsized object|over a 0-d)": N_(
        "A single value is used where several are needed."
    ),
    r"TypeError: .*(unsupported operand|not supported between|can only concat|multiply seq)": N_(
        "The operator does not work on these two kinds of value."
    ),
    r"TypeError: .*(required positional|positional arguments? but|unexpected keyword)": N_(
        "A function is called with other arguments than it takes."
    ),
    r"(Syntax|Indentation|Tab)Error": N_("Python cannot read this code."),
    r"FileNotFoundError": N_("It opens a file that is not there."),
}


def in_plain_words(raised: Raised, seen: Inspection) -> str:
    """`seen` is what was learnt by making the call again."""
    is_own = any(place.code.startswith("raise ") for place in raised.traceback[-1:])
    for pattern, meaning in () if is_own else _MEANINGS.items():
        if found := re.match(pattern, f"{raised.type}: {raised.text[:500]}"):
            nearest = seen.nearest and phrase("Did you mean {name}?", name=seen.nearest)
            said = phrase(meaning, **found.groupdict())
            return joined(" ", said, nearest, *map(_described, seen.operands))
    return phrase("It raises an error.")


def _described(operand: Variable) -> str:
    if operand.shape:
        return phrase("{code} has shape {shape}.", code=operand.name, shape=operand.shape)
    return phrase("{code} is {value}.", code=operand.name, value=operand.first)
