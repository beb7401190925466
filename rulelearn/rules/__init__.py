"""Conditions, rules and rule sets, and what can be deduced about them."""

from rulelearn.rules.conditions import Condition, interval
from rulelearn.rules.rule import Rule, by_certainty
from rulelearn.rules.ruleset import EVIDENCE, Evidence, RuleSet, given_rules
