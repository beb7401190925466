"""Provost's learn, criticize, modify loop, and its presets."""

from rulelearn import released

__getattr__ = released.forwarding(__name__)
