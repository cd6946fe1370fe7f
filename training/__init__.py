"""For maintainers: makes the examples and fits the small models that Venus ships."""
