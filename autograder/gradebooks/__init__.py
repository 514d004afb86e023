"""Views of the results for other systems' gradebooks."""
