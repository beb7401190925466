"""How sure an outcome is: intervals, paired differences, and what other costs would change."""

from evaluators.uncertainty.decisions import Decisions
from evaluators.uncertainty.paired import Difference
