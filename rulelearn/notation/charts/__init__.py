"""A tree with its figures, and its printer."""
