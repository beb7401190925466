"""Giving each column its type, and recording how it was read."""
