"""Where the table lies in a grid of cells: its header and its margins."""
