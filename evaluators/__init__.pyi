from .comparison import Comparison, compare
from .costs import Costs, Per
from .estimators import LeastRisk
from .frontier import Frontier, tradeoff
from .offer import Offer
from .outcome import Outcome, measure
from .prices import Price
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
