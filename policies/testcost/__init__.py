"""Policies that decide which missing values to buy."""
