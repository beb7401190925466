"""The beam search for rules, with its bias, vocabulary and heuristics."""

from rulelearn.search.beam import learn_rules, search
from rulelearn.search.bias import Bias
from rulelearn.search.coverage import Coverage
from rulelearn.search.vocabulary import Vocabulary
