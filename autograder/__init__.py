"""Teaches and grades programming exercises, with checks that name the mistake."""
