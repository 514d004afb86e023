"""Runs an assignment's checks against a submission. Authors of checks import from here."""

from autograder.checks.compare import OneOf, agrees, expect, expect_equal, rule_out
from autograder.checks.declare import check, note
from autograder.checks.proxies import expect_raises, expect_unchanged
from autograder.sandbox.values import File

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
