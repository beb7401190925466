"""For authors of policies: a conformance suite, and Hypothesis strategies."""

from policies.testing.conformance import CHECKS, PolicyCheckError, check_policy
from policies.testing.strategies import biases, costs, problems, rule_sets

__all__ = ["CHECKS", "PolicyCheckError", "biases", "check_policy", "costs", "problems", "rule_sets"]
