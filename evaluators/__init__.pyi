from .capacity.limits import ShareLimit as ShareLimit
from .comparison.comparing import compare as compare
from .comparison.comparison import Comparison as Comparison
from .comparison.contenders.classifiers import LeastRisk as LeastRisk
from .comparison.curves.cost_curve import CostCurve as CostCurve
from .comparison.curves.curve import Curve as Curve
from .comparison.curves.tradeoff import tradeoff as tradeoff
from .comparison.frontier import Frontier as Frontier
from .comparison.ranking.grid import compare_tables as compare_tables
from .comparison.ranking.result import Ranking as Ranking
from .comparison.statistics import corrected as corrected
from .costs import Costs as Costs, Per as Per
from .costs.offer import Offer as Offer
from .costs.prices import Price as Price
from .expectation import ExpectedCost as ExpectedCost
from .measuring import measure as measure
from .outcome import Outcome as Outcome
from .problem import Problem as Problem
from .protocols import Learned as Learned, Model as Model, Policy as Policy
from .publishing.provenance import Provenance as Provenance
from .publishing.writing import table_text as table_text, write_table as write_table
from .runs.parallel import workers as workers
from .scores import RiskPenalty as RiskPenalty, Tradeoff as Tradeoff, cost_scorer as cost_scorer
from .uncertainty import Difference as Difference
