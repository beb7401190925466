"""Criticize: on which rows, and by which score, a rule set is judged."""
