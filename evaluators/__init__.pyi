from .comparison.comparison import Comparison, compare
from .comparison.contenders.classifiers import LeastRisk
from .comparison.frontier import Frontier, tradeoff
from .costs import Costs, Per
from .costs.offer import Offer
from .costs.prices import Price
from .outcome import Outcome, measure
from .problem import Problem
from .protocols import Learned, Model, Policy
from .scores import RiskPenalty, Tradeoff, cost_scorer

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
