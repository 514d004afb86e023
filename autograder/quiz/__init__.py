"""Reads quiz answers as people type them, and marks them."""
