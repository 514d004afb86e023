"""Finds out why a part failed. Nothing here changes a score."""
