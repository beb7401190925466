from .auto.policy import Auto
from .cap import Capped
from .editing import read_rules
from .estimator import PolicyClassifier
from .goal import Goal
from .loop import Loop
from .rounds import Round
from .steering import HillClimb, WidenBeam
from .stopping import Limits
from .testcost.adaptive import Adaptive
from .testcost.bayes import Bayes
from .testcost.given import bayes_from_tables
from .testcost.icet import Icet
from .testcost.trees import CostTree, CsId3, Eg2, Idx
from .workbench import Workbench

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
