"""The built-in policies, by name."""

from typing import Any

from evaluators import Policy
from policies.auto.policy import Auto
from policies.loop.provost import HILL_CLIMB, PRUNE_ONCE, WIDEN_BEAM
from policies.points.policy import Points
from policies.testcost.adaptive.policy import Adaptive
from policies.testcost.bayes.policy import Bayes
from policies.testcost.flowchart.policy import Flowchart
from policies.testcost.trees.greedy import CostTree, CsId3, Eg2, Idx
from policies.testcost.trees.icet import Icet
from rulelearn.base import InputError, suggest

POLICIES: dict[str, Policy] = {
    "auto": Auto(),
    "points": Points(),
    "flowchart": Flowchart(),
    "hill-climb": HILL_CLIMB,
    "widen-beam": WIDEN_BEAM,
    "prune-once": PRUNE_ONCE,
    "cs-bayes": Bayes(),
    "lazy-bayes": Bayes(buy="nothing"),
    "exacting-bayes": Bayes(buy="everything"),
    "adaptive": Adaptive(),
    "cs-tree": CostTree(),
    "eg2": Eg2(),
    "cs-id3": CsId3(),
    "idx": Idx(),
    "icet": Icet(),
}


def resolve(policy: Any) -> Policy:
    """The policy that a name stands for; a policy stands for itself."""
    if isinstance(policy, str):
        if policy not in POLICIES:
            raise InputError(f"there is no policy {policy!r}; {suggest(policy, POLICIES)}")
        return POLICIES[policy]
    if isinstance(policy, type):
        raise InputError(f"{policy.__name__} is a class, so no policy; give {policy.__name__}()")
    if not isinstance(policy, Policy):
        raise InputError(
            f"{policy!r} is no policy: give a name, or an object with learn(problem, rng). "
            "A steering function goes in Loop(steer=...)"
        )
    return policy
