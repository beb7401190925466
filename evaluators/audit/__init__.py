"""A model on later rows: its outcome with intervals, for each group, and against its error caps."""
