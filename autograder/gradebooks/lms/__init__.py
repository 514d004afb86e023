"""Fills in the gradebook that Canvas or Moodle exported."""
