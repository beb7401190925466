"""Decision trees that buy the tests on their paths."""

from rulelearn import released

__getattr__ = released.forwarding(__name__)
