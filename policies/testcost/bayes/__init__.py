"""Naive Bayes that buys the tests worth their price."""

from rulelearn import released

__getattr__ = released.forwarding(__name__)
