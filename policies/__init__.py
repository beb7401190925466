"""Ways to learn, and the scikit-learn estimator that runs them."""

from policies.auto.policy import Auto
from policies.cap import Capped
from policies.editing import read_rules
from policies.estimator import PolicyClassifier
from policies.goal import Goal
from policies.loop import Loop
from policies.rounds import Round
from policies.steering import HillClimb, WidenBeam
from policies.stopping import Limits
from policies.testcost.adaptive import Adaptive
from policies.testcost.bayes import Bayes
from policies.testcost.given import bayes_from_tables
from policies.testcost.icet import Icet
from policies.testcost.trees import CostTree, CsId3, Eg2, Idx
from policies.workbench import Workbench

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
