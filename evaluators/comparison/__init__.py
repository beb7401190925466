"""Policies side by side: `compare`, `tradeoff`, their statistics and plots."""

from rulelearn import released

__getattr__ = released.forwarding(__name__)
