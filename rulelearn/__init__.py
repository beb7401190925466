"""Cases, conditions, rules and the search for them. Knows nothing of money."""

from rulelearn import released
from rulelearn.base.errors import InputError, InputWarning
from rulelearn.data.cases import Cases
from rulelearn.data.encoding import encode
from rulelearn.io import read_table
from rulelearn.rules import Rule, RuleSet
from rulelearn.rules.conditions import Condition
from rulelearn.scorecards import Line, Scorecard
from rulelearn.search.beam import learn_rules
from rulelearn.search.bias import AtEqualCosts, Bias
from rulelearn.search.vocabulary import Vocabulary

__all__ = [
    "AtEqualCosts",
    "Bias",
    "Cases",
    "Condition",
    "InputError",
    "InputWarning",
    "Line",
    "Rule",
    "RuleSet",
    "Scorecard",
    "Vocabulary",
    "encode",
    "learn_rules",
    "read_table",
]
__getattr__ = released.forwarding(__name__)
