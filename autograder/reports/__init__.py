"""Views of results. The handout imports this package, so it imports nothing itself."""
