"""`adaptive`: a mixture of Bayes models that plans several tests ahead."""

from rulelearn import released

__getattr__ = released.forwarding(__name__)
