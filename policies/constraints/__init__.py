"""Wrappers that hold any policy to an error cap or a goal."""
