"""Cases, conditions, rules and the search for them. Knows nothing of money."""

from rulelearn.bias import Bias
from rulelearn.cases import Cases
from rulelearn.conditions import Condition
from rulelearn.encoding import encode
from rulelearn.errors import InputError, InputWarning
from rulelearn.io import read_table
from rulelearn.rules import Rule, RuleSet
from rulelearn.search import learn_rules
from rulelearn.vocabulary import Vocabulary

__all__ = [
    "Bias",
    "Cases",
    "Condition",
    "InputError",
    "InputWarning",
    "Rule",
    "RuleSet",
    "Vocabulary",
    "encode",
    "learn_rules",
    "read_table",
]
