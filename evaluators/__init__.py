"""Judging any model by accuracy and money. Knows no learner."""

from evaluators.comparison import Comparison, compare
from evaluators.costs import Costs, Per
from evaluators.estimators import LeastRisk
from evaluators.frontier import Frontier, tradeoff
from evaluators.offer import Offer
from evaluators.outcome import Outcome, measure
from evaluators.prices import Price
from evaluators.problem import Problem
from evaluators.protocols import Learned, Model, Policy
from evaluators.scores import RiskPenalty, Tradeoff, cost_scorer

__all__ = [
    "Comparison",
    "Costs",
    "Frontier",
    "Learned",
    "LeastRisk",
    "Model",
    "Offer",
    "Outcome",
    "Per",
    "Policy",
    "Price",
    "Problem",
    "RiskPenalty",
    "Tradeoff",
    "compare",
    "cost_scorer",
    "measure",
    "tradeoff",
]
