"""File formats. Each module turns one kind of file into a grid of cells."""
