"""What authors write their checks with."""

from autograder.checks.compare import OneOf, agrees
from autograder.checks.declare import check, note
from autograder.checks.expectations import (
    expect,
    expect_equal,
    expect_raises,
    expect_unchanged,
    rule_out,
)
from autograder.values.stand_ins import File

__all__ = [
    "File",
    "OneOf",
    "agrees",
    "check",
    "expect",
    "expect_equal",
    "expect_raises",
    "expect_unchanged",
    "note",
    "rule_out",
]
