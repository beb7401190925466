"""The explicit bias: everything that decides which rules a search returns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from rulelearn import released
from rulelearn.base import Label, checks, find_label, locate
from rulelearn.rules import EVIDENCE
from rulelearn.search.heuristics import CERTAINTIES, RANKINGS, Certainty, Ranking
from rulelearn.search.vocabulary import Vocabulary

Shares = float | tuple[tuple[Label, float], ...]
PRUNINGS = ("pessimistic", "redundant", "non-redundant", "cautious", "none")
LIMITS = ("min_positive", "max_negative", "min_certainty")
OTHERS = "*"


class AtEqualCosts(float):
    """A `min_certainty` that holds if all errors cost the same. A loop shifts it by the score.

    Where missing a class is five times as bad as a false alarm, its rules need a fifth of the odds,
    and the other class's rules five times the odds. So 0.5 stands for the break-even point.

    Parameters
    ----------
    x
        The certainty, from 0 to 1.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import Loop, PolicyClassifier
    >>> from rulelearn import AtEqualCosts, Bias
    >>> X, y = pd.DataFrame({"x": list("aab") * 100}), ["ok", "ok", "bad"] * 100
    >>> loop = Loop(bias=Bias(min_certainty=AtEqualCosts(0.5)))
    >>> costs = Costs({("bad", "ok"): 5, ("ok", "bad"): 1})
    >>> PolicyClassifier(loop, costs).fit(X, y).history_["class_certainty"][0]
    'ok 0.833, bad 0.167'
    """

    __slots__ = ()


def _limit(value: Any) -> Shares:
    return tuple(value.items()) if isinstance(value, Mapping) else value


def _shares(limit: Any) -> bool:
    shares = [share for _, share in limit] if isinstance(limit, tuple) else [limit]
    return all(checks.is_number(share) and 0 <= share <= 1 for share in shares)


_valid_limit = checks.require(_shares, "a share from 0 to 1, or a dict of them by class")


@released.with_later_fields
@attrs.frozen(kw_only=True)
class Bias:
    """What counts as a good rule, and how hard to look for one.

    The first three limits each take a share, or a dict of shares by class in which `"*"` stands for
    the other classes. The search does not read the fields from `default` on. They are here so that
    steering can change them, and None leaves each to the loop.

    Parameters
    ----------
    min_positive
        The least share of its class that a rule must cover.
    max_negative
        The greatest share of the other classes' cases that a rule may cover.
    min_certainty
        The least value of the `certainty` function that accepts a rule. The default is
        `AtEqualCosts(0.85)`, which a loop shifts for each class. A plain number is used as it is.
    max_conditions
        The most conditions in a rule.
    beam_width
        How many unfinished rules are specialised at each step.
    min_new
        How many cases of its class a rule must cover that the rules already held or found do not.
        With 0, every minimal rule is kept.
    certainty
        `"corrected"`, `"laplace"`, or a function of `(tp, fp)`: the positives and negatives that a
        rule covers. It may also take `label`, `conditions` and `prices` by name.
    ranking
        What orders the beam: `"correlation"`, `"wracc"`, `"precision"`, or a function of `(tp, fp,
        positives, negatives)`, which may take the same three.
    vocabulary
        The conditions that rules may use.
    default
        Overrides the `Loop`'s `default`.
    pruning
        Overrides the `Loop`'s `pruning`.
    evidence
        Overrides the `Loop`'s `evidence`.
    pessimism
        How much a rule must gain to survive `"pessimistic"` pruning, in standard errors.
    spares
        How many spare warnings `"pessimistic"` pruning adds: rules for the safest action that no
        training row needs, but a new case may.

    Examples
    --------
    >>> from rulelearn import Bias
    >>> bias = Bias(min_positive={"edible": 0.3, "*": 0.1}, beam_width=10)
    >>> bias.limit("min_positive", "poisonous")
    0.1
    """

    min_positive: Shares = attrs.field(default=0.05, converter=_limit, validator=_valid_limit)
    max_negative: Shares = attrs.field(default=0.10, converter=_limit, validator=_valid_limit)
    min_certainty: Shares = attrs.field(
        default=AtEqualCosts(0.85), converter=_limit, validator=_valid_limit
    )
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
    evidence: str | Callable[..., Any] | None = attrs.field(
        default=None, validator=checks.one_of(*EVIDENCE, function=True, optional=True)
    )
    pessimism: float | None = attrs.field(default=None, validator=checks.number(0, optional=True))
    spares: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))

    def limit(self, name: str, label: Label) -> float:
        """The value of a limit for one class.

        Parameters
        ----------
        name
            `"min_positive"`, `"max_negative"` or `"min_certainty"`.
        label
            The class.
        """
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
        """A copy with one limit changed, and kept within 0 to 1.

        Parameters
        ----------
        name
            `"min_positive"`, `"max_negative"` or `"min_certainty"`.
        change
            A function from the old share to the new.
        label
            The class to change it for. It defaults to all.
        """
        limit = getattr(self, name)
        shares = dict(limit) if isinstance(limit, tuple) else {}
        shares[OTHERS] = self.limit(name, OTHERS)
        if label is not None:
            shares[label] = self.limit(name, label)
        for key in shares if label is None else [label]:
            kind = AtEqualCosts if isinstance(shares[key], AtEqualCosts) else float
            shares[key] = kind(round(min(1.0, max(0.0, change(shares[key]))), 12))
        changes: Any = {name: shares if len(shares) > 1 else shares[OTHERS]}
        return attrs.evolve(self, **changes)

    def check_classes(self, classes: Sequence[Label]) -> None:
        """Refuse a limit that names an unknown class.

        Parameters
        ----------
        classes
            The table's classes.
        """
        for name in LIMITS:
            limit = getattr(self, name)
            for label, _ in limit if isinstance(limit, tuple) else ():
                if label != OTHERS:
                    locate(label, classes, f"{name} names no class: {label!r}")
