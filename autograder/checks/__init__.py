"""Runs an assignment's checks against a submission. Authors of checks import from here."""

from autograder.checks.compare import OneOf, agrees, expect
from autograder.checks.declare import check, note
from autograder.checks.proxies import expect_unchanged

__all__ = ["OneOf", "agrees", "check", "expect", "expect_unchanged", "note"]
