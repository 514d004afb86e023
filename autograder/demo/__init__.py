"""A generated class, to show the product on."""
