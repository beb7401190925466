"""Ways to learn, and the scikit-learn estimator that runs them."""

from policies.estimator import PolicyClassifier
from policies.loop import Loop
from policies.rounds import Round
from policies.steering import HillClimb, WidenBeam
from policies.stopping import Limits
from policies.testcost.bayes import Bayes
from policies.testcost.given import bayes_from_tables
from policies.workbench import Workbench

__all__ = [
    "Bayes",
    "HillClimb",
    "Limits",
    "Loop",
    "PolicyClassifier",
    "Round",
    "WidenBeam",
    "Workbench",
    "bayes_from_tables",
]
