from .auto.policy import Auto
from .constraints.cap import Capped
from .constraints.goal import Goal
from .estimator.classifier import PolicyClassifier
from .estimator.from_tables import bayes_from_tables
from .loop.critics.workbench import Workbench
from .loop.loop import Loop
from .loop.rounds import Round
from .loop.steering.stopping import Limits
from .loop.steering.strategies import HillClimb, WidenBeam
from .model.editing import read_rules
from .testcost.adaptive.policy import Adaptive
from .testcost.bayes.policy import Bayes
from .testcost.trees.greedy import CostTree, CsId3, Eg2, Idx
from .testcost.trees.icet import Icet

__all__ = [
    "Adaptive",
    "Auto",
    "Bayes",
    "Capped",
    "CostTree",
    "CsId3",
    "Eg2",
    "Goal",
    "HillClimb",
    "Icet",
    "Idx",
    "Limits",
    "Loop",
    "PolicyClassifier",
    "Round",
    "WidenBeam",
    "Workbench",
    "bayes_from_tables",
    "read_rules",
]
