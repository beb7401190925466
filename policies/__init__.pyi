from .auto.policy import Auto as Auto
from .constraints.cap import Capped as Capped
from .constraints.goal import Goal as Goal
from .estimator.classifier import PolicyClassifier as PolicyClassifier
from .estimator.from_tables import bayes_from_tables as bayes_from_tables
from .loop.critics.workbench import Workbench as Workbench
from .loop.loop import Loop as Loop
from .loop.rounds import Round as Round
from .loop.steering import operators as operators
from .loop.steering.stopping import Limits as Limits
from .loop.steering.strategies import HillClimb as HillClimb, WidenBeam as WidenBeam
from .model.editing import read_rules as read_rules
from .testcost.adaptive.policy import Adaptive as Adaptive
from .testcost.bayes.policy import Bayes as Bayes
from .testcost.trees.greedy import CostTree as CostTree, CsId3 as CsId3, Eg2 as Eg2, Idx as Idx
from .testcost.trees.icet import Icet as Icet
