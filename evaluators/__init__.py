"""Judging any model by accuracy and money. Knows no learner."""

from evaluators.costs import Costs, Per
from evaluators.offer import Offer
from evaluators.outcome import Outcome, measure
from evaluators.prices import Price
from evaluators.problem import Problem
from evaluators.protocols import Learned, Model, Policy
from evaluators.scores import RiskPenalty, Tradeoff, cost_scorer

__all__ = [
    "Costs",
    "Learned",
    "Model",
    "Offer",
    "Outcome",
    "Per",
    "Policy",
    "Price",
    "Problem",
    "RiskPenalty",
    "Tradeoff",
    "cost_scorer",
    "measure",
]
