"""Error costs and test prices, and the files that state them."""

from evaluators.costs.costs import Costs
from evaluators.costs.errors import Per
from evaluators.costs.matrix import CostMatrix
from evaluators.costs.offer import Offer
from evaluators.costs.prices import Price
from evaluators.costs.tariff import UNLIMITED, Tariff
