"""Where work runs: cores, clusters and checkpoints."""
