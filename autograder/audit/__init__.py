"""Tests an assignment's checks against its reference, stub, samples and mutants."""
