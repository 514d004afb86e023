"""A course on disk: its assignments, their manifests, lessons and sample solutions."""
