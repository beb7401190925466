"""Changes to a learned rule set: pruning, and the choice of default."""
