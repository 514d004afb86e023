"""Python values as bytes, as source text and as short descriptions."""
