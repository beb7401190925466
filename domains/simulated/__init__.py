"""Simulated tables that stand in for the papers' private data."""
