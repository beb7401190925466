"""Modify: which bias to try next, and when to stop."""

from policies.loop.steering.strategies import once
