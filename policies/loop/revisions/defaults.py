"""Ways to choose the action for cases that no rule covers."""

from typing import Any

import attrs

from evaluators.outcome import cheapest as cheapest_of
from evaluators.scores import beats
from policies.loop.revisions.workbench import Revision, Workbench
from rulelearn import RuleSet
from rulelearn.base import Label


def most_frequent(rules: RuleSet, bench: Workbench) -> RuleSet:
    """The commonest class in the training rows."""
    return rules.with_default(bench.problem.actions[int(bench.problem.totals.argmax())])


def cheapest(rules: RuleSet, bench: Workbench) -> RuleSet:
    """The action that would cost least if taken for every case."""
    return rules.with_default(bench.problem.actions[cheapest_of(bench.constants)])


def best(rules: RuleSet, bench: Workbench) -> RuleSet:
    """The action that gives these rules the highest score; the cheapest wins a tie."""
    chosen = cheapest(rules, bench)
    top = bench.score(chosen)
    for action in [action for action in bench.problem.caution if action != chosen.default]:
        candidate = rules.with_default(action)
        if beats(score := bench.score(candidate), top):
            chosen, top = candidate, score
    return chosen


@attrs.frozen
class Named:
    """A given class or action. Needed only for one whose name is also that of a choice."""

    action: Label

    def __call__(self, rules: RuleSet, bench: Workbench) -> RuleSet:
        return rules.with_default(self.action)


DEFAULTS: dict[Label, Any] = {"most-frequent": most_frequent, "cheapest": cheapest, "best": best}


def named(default: Any) -> Label | None:
    """The class or action that a setting fixes as the default, if it fixes one."""
    revision = None if default is None else choice(default)
    return revision.action if isinstance(revision, Named) else None


def choice(default: Any) -> Revision:
    """The revision that a name, a label or a function stands for."""
    return default if callable(default) else DEFAULTS.get(default, Named(default))
