"""The fitted mixture, and how it plans its purchases."""
