"""What the constraints share: `min_cases` when a policy learns from a part of the table, and
which of them go together.
"""

import math

import numpy as np

from evaluators import Policy, Problem
from policies.loop.guarantees import guarantees_of
from policies.parameters import configure, settings
from policies.points.policy import Points
from policies.points.start import Start
from rulelearn import InputError, RuleSet, Scorecard

ONE_CONSTRAINT = (
    "a limit on an action's share (max_share, --max-share) cannot be combined with an error cap, a "
    "goal or another such limit, since each picks the model; give one of them"
)


def fewest_in_part(policy: Policy, part: Problem, whole: Problem, margin: float = 0.0) -> int:
    """The cases that a rule must decide in `part` to have `min_cases` in the whole table, with
    `margin` standard errors to spare; 0 if the policy promises none.

    It is never more than the locked rules have there, as those answer to `check_whole` alone.
    """
    if not (min_cases := guarantees_of(policy).min_cases):
        return 0
    share = min(part.observed.sum() / whole.observed.sum(), 1)
    spare = margin * math.sqrt(1 - share)
    root = (spare + math.sqrt(spare**2 + 4 * min_cases * share)) / 2
    locked = _locked(policy, part)
    if isinstance(locked, Scorecard):
        cases = np.append(part.observed @ locked.holds(part.cases), part.observed.sum())
    else:
        cases = np.bincount(locked.decide(part.cases), part.observed, len(locked.verdicts))
    return max(min(math.ceil(root**2 - 1e-9), min_cases, int(cases.min())), 1)


def with_min_cases(policy: Policy, fewest: int) -> Policy:
    """The policy with a `fewest_in_part` as its `min_cases`, if it has that setting."""
    if not fewest or not any(f".{path}".endswith(".min_cases") for path, _ in settings(policy)):
        return policy
    return configure(policy, {"min_cases": fewest if fewest > 1 else None})


def check_whole(policy: Policy, whole: Problem) -> None:
    """Refuse a `min_cases` that the whole table, or a locked rule in it, falls short of."""
    if (guarantees := guarantees_of(policy)).min_cases:
        guarantees.check(_locked(policy, whole), whole)


def refuse_limited(policy: Policy) -> None:
    if getattr(policy, "max_share", None):
        raise InputError(ONE_CONSTRAINT)


def _locked(policy: Policy, problem: Problem) -> RuleSet | Scorecard:
    if isinstance(policy, Points):
        return Start.of(policy.start, policy.toward, problem).locked
    rules = [rule for rule in getattr(policy, "start", ()) if rule.locked]
    return RuleSet(rules, problem.actions[0], problem.actions)
