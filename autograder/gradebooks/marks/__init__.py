"""Marking by hand in a spreadsheet: written answers, adjustments and comments."""
