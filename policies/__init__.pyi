from .auto.choice import steadiest as steadiest
from .auto.critic import ListCritic as ListCritic
from .auto.learner import CostSearch as CostSearch, ListBias as ListBias
from .auto.policy import Auto as Auto
from .auto.steering import falling_charges as falling_charges
from .constraints.cap import Capped as Capped
from .constraints.capacity import Capacity as Capacity
from .constraints.goal import Goal as Goal
from .drift.result import Drift as Drift
from .estimator.classifier import PolicyClassifier as PolicyClassifier
from .estimator.from_tables import bayes_from_tables as bayes_from_tables
from .loop.critics.holdout import Holdout as Holdout, TrainingRows as TrainingRows
from .loop.critics.validation import CrossValidation as CrossValidation
from .loop.learning import Context as Context, Fit as Fit
from .loop.loop import Loop as Loop
from .loop.revisions.gaps import least_risk_gaps as least_risk_gaps
from .loop.revisions.workbench import Workbench as Workbench
from .loop.rl.learner import RuleSearch as RuleSearch
from .loop.rounds import Round as Round
from .loop.running import Run as Run
from .loop.steering import operators as operators
from .loop.steering.stopping import Limits as Limits
from .loop.steering.strategies import HillClimb as HillClimb, WidenBeam as WidenBeam
from .loop.training import Critique as Critique, Trainer as Trainer
from .model.editing import read_rules as read_rules
from .points.critic import CardCritic as CardCritic
from .points.learner import CardBias as CardBias, PointSearch as PointSearch
from .points.policy import Points as Points
from .points.steering import best_card as best_card, growing_cards as growing_cards
from .testcost.adaptive.policy import Adaptive as Adaptive
from .testcost.bayes.policy import Bayes as Bayes
from .testcost.flowchart.learner import ChartBias as ChartBias, ChartSearch as ChartSearch
from .testcost.flowchart.policy import Flowchart as Flowchart
from .testcost.flowchart.steering import (
    best_chart as best_chart,
    shrinking_charts as shrinking_charts,
)
from .testcost.trees.greedy import CostTree as CostTree, CsId3 as CsId3, Eg2 as Eg2, Idx as Idx
from .testcost.trees.icet import Icet as Icet
