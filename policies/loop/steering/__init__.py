"""Modify: which bias to try next, and when to stop."""
