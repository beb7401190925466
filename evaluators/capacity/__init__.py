"""Limits on how many cases an action can take."""
