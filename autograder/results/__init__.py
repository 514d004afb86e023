"""Frozen results, the pure scoring rule, and the folder that stores them."""
