"""The explicit bias: everything that decides which rules a search returns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from rulelearn.base import Label, checks, find_label, locate
from rulelearn.rules import EVIDENCE
from rulelearn.search.heuristics import CERTAINTIES, RANKINGS, Certainty, Ranking
from rulelearn.search.vocabulary import Vocabulary

Shares = float | tuple[tuple[Label, float], ...]
PRUNINGS = ("redundant", "non-redundant", "cautious", "none")
LIMITS = ("min_positive", "max_negative", "min_certainty")
OTHERS = "*"


def _limit(value: Any) -> Shares:
    return tuple(value.items()) if isinstance(value, Mapping) else value


def _shares(limit: Any) -> bool:
    shares = [share for _, share in limit] if isinstance(limit, tuple) else [limit]
    return all(checks.is_number(share) and 0 <= share <= 1 for share in shares)


_valid_limit = checks.require(_shares, "a share from 0 to 1, or a dict of them by class")


@attrs.frozen(kw_only=True)
class Bias:
    """What counts as a good rule, and how hard to look for one.

    A rule must cover at least `min_positive` of its class and at most `max_negative` of the other
    cases, with at least `min_certainty`. Each is a share, or a dict of shares by class in which
    "*" stands for the rest. It must also cover `min_new` positives that the rules already held or
    found do not; 0 keeps every minimal rule.

    `default`, `pruning` and `evidence` extend the bias to the loop's own choices, so that steering
    can change them. None leaves the choice to the loop. The search does not read them.

    >>> Bias(min_positive={"edible": 0.3, "*": 0.1}).limit("min_positive", "poisonous")
    0.1
    """

    min_positive: Shares = attrs.field(default=0.05, converter=_limit, validator=_valid_limit)
    max_negative: Shares = attrs.field(default=0.10, converter=_limit, validator=_valid_limit)
    min_certainty: Shares = attrs.field(default=0.85, converter=_limit, validator=_valid_limit)
    max_conditions: int = attrs.field(default=5, validator=checks.whole(1))
    beam_width: int = attrs.field(default=50, validator=checks.whole(1))
    min_new: int = attrs.field(default=1, validator=checks.whole(0))
    certainty: str | Certainty = attrs.field(
        default="corrected", validator=checks.one_of(*CERTAINTIES, function=True)
    )
    ranking: str | Ranking = attrs.field(
        default="correlation", validator=checks.one_of(*RANKINGS, function=True)
    )
    vocabulary: Vocabulary = attrs.field(factory=Vocabulary, validator=checks.instance(Vocabulary))
    default: Label | Callable[..., Any] | None = None
    pruning: str | Callable[..., Any] | None = attrs.field(
        default=None, validator=checks.one_of(*PRUNINGS, function=True, optional=True)
    )
    evidence: str | None = attrs.field(
        default=None, validator=checks.one_of(*EVIDENCE, optional=True)
    )

    def limit(self, name: str, label: Label) -> float:
        """One class's `min_positive`, `max_negative` or `min_certainty`."""
        limit = getattr(self, name)
        if not isinstance(limit, tuple):
            return limit
        place = find_label(label, [named for named, _ in limit])
        if place is not None:
            return limit[place][1]
        return dict(limit).get(OTHERS, getattr(Bias(), name))

    def adjusted(
        self, name: str, change: Callable[[float], float], label: Label | None = None
    ) -> "Bias":
        """This bias with `change` applied to a limit, for one class or for all; kept in 0 to 1."""
        limit = getattr(self, name)
        shares = dict(limit) if isinstance(limit, tuple) else {}
        shares[OTHERS] = self.limit(name, OTHERS)
        if label is not None:
            shares[label] = self.limit(name, label)
        for key in shares if label is None else [label]:
            shares[key] = round(min(1.0, max(0.0, change(shares[key]))), 12)
        changes: Any = {name: shares if len(shares) > 1 else shares[OTHERS]}
        return attrs.evolve(self, **changes)

    def check_classes(self, classes: Sequence[Label]) -> None:
        for name in LIMITS:
            limit = getattr(self, name)
            for label, _ in limit if isinstance(limit, tuple) else ():
                if label != OTHERS:
                    locate(label, classes, f"{name} names no class: {label!r}")
