"""Scorecards: lines of whole points, and what a total means."""

from rulelearn.scorecards.card import Scorecard
from rulelearn.scorecards.line import MOST_CONDITIONS, MOST_POINTS, Line
from rulelearn.scorecards.losses import Losses
from rulelearn.scorecards.totals import Cutoffs, RiskTable
