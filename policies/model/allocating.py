"""Fixed numbers of places, given to the cases where a fitted model expects them to save most."""

import math
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators.capacity.allocation import NO_PLACE, fill
from evaluators.capacity.limits import by_code
from evaluators.outcome import cheapest
from policies.model.fitted import Fitted
from policies.model.inputs import aligned, as_labels, encoded
from rulelearn import Cases, InputError
from rulelearn.base import Codes, Floats, Label, checks, listing, warn

_FREE = -1


def can_rank(fitted: Fitted, cases: Cases) -> bool:
    """Whether the model has probabilities. It is asked about one case at most."""
    return fitted.proba_if_any(cases.take(np.arange(len(cases))[:1])) is not None


@attrs.frozen(eq=False)
class Prospects:
    """Each case's `chances` of the classes, and its `amounts` for per-row costs, which may be NaN.

    `bound` has the action that a locked rule gives it, or `_FREE`.
    """

    chances: Floats
    amounts: Floats
    bound: Codes

    @classmethod
    def of(cls, fitted: Fitted, cases: Cases, amounts: Floats) -> "Prospects":
        if not can_rank(fitted, cases):
            raise InputError(
                "this model has no probabilities to rank cases by. If it was edited without data, "
                "measure it with evaluate --rules FILE -o MODEL or with_rules(text, X, y)"
            )
        order = list(map(fitted.sorted_classes.index, fitted.classes))
        bound = np.full(len(cases), _FREE)
        if rules := fitted.rule_set:
            locked = [*(rule.locked for rule in rules.rules), False]
            bound = np.where(locked, rules.verdicts, _FREE)[rules.decide(cases)]
        return cls(fitted.proba(cases)[:, order], amounts, bound)

    @classmethod
    def of_table(cls, fitted: Fitted, frame: pd.DataFrame, cases: Cases) -> "Prospects":
        amounts = fitted.matrix().amounts(frame, gaps=True, reading=fitted.file_reading)
        return cls.of(fitted, cases, amounts)

    @classmethod
    def joined(cls, parts: list["Prospects"]) -> "Prospects":
        fields = zip(*(attrs.astuple(part, recurse=False) for part in parts), strict=True)
        return cls(*map(np.concatenate, fields))

    def risks(self, fitted: Fitted) -> Floats:
        """Cases by actions: the expected cost. A typical amount stands in for a gap."""
        costs, amounts = fitted.matrix(), self.amounts.copy()
        losses = fitted.card.losses if fitted.card else None
        typical = dict(zip(losses.columns, losses.typical, strict=True)) if losses else {}
        for name, column in zip(costs.columns, amounts.T, strict=True):
            if not (gaps := ~np.isfinite(column)).any():
                continue
            if gaps.all() and name not in typical:
                raise InputError(f"a cost is per {name!r}, but no row has a value there")
            column[gaps] = usual = typical[name] if name in typical else column[~gaps].mean()
            warn(f"{name!r} is blank in {gaps.sum():,} rows, which count at a typical {usual:,.6g}")
        return costs.risks(self.chances, amounts)


@attrs.frozen
class Usage:
    """One action's `places`, how many were `filled`, and what they are expected to have `saved`.

    `worth` is what one more place would save.
    """

    action: Label
    places: int
    filled: int
    saved: float
    worth: float


@attrs.frozen(eq=False)
class Allocation:
    """Each case's action, and what that is expected to save over doing without a place."""

    actions: Codes
    savings: Floats
    usage: tuple[Usage, ...]


def checked_places(fitted: Fitted, capacity: Any) -> dict[int, int]:
    """A user's `{action: places}`, by the actions' codes."""
    if not (isinstance(capacity, Mapping | None) and (capacity or fitted.limits)):
        raise InputError(
            f'capacity takes {{action: places}}, such as {{"call": 1000}}, not {capacity!r}'
        )
    for action, places in (capacity or {}).items():
        if not (checks.is_number(places) and places >= 0 and places == int(places)):
            raise InputError(
                f"the capacity of {action!r} must be a whole number of places, not {places!r}"
            )
    found = by_code(list((capacity or {}).items()), fitted.actions)
    return {code: int(places) for code, places in found.items()}


def allocated(fitted: Fitted, prospects: Prospects, given: dict[int, int]) -> Allocation:
    """An action in `max_share` whose places are not `given` gets that share of the cases.

    If every action is limited, savings are counted from the one with the most places.
    """
    risks, bound, size = prospects.risks(fitted), prospects.bound, len(prospects.bound)
    own = {fitted.actions.index(one.action): one.most * size for one in fitted.limits}
    limits = {code: math.floor(round(places, 6)) for code, places in own.items()} | given
    kinds = sorted(limits)
    places = np.array([min(limits[code], size) for code in kinds])
    free = np.setdiff1d(np.arange(len(fitted.actions)), kinds)
    if not len(free) and places.sum() < size:
        raise InputError(
            f"the capacities leave some cases no action: {listing(fitted.actions)} have "
            f"{places.sum():,} places for {size:,} cases. Raise one, or leave one action without"
        )
    usual = free[cheapest(risks[:, free])] if len(free) else np.full(size, kinds[places.argmax()])
    usual = np.where(np.isin(bound, free), bound, usual)
    savings = risks[np.arange(size), usual][:, None] - risks[:, kinds]
    # Two bonuses put a locked rule's cases first, and give every case a place if it needs one.
    bonus = 2 * len(kinds) * float(np.abs(savings).max(initial=0)) or 1.0
    ordered, shut = bound[:, None] == kinds, (bound[:, None] != kinds) & (bound[:, None] != _FREE)
    claims = np.where(shut & bool(len(free)), 0, savings + bonus * (ordered + (not len(free))))
    found = fill(claims, places)
    placed, kind = found.given != NO_PLACE, found.given.clip(0)
    saved = np.where(placed, savings[np.arange(size), kind], 0.0)
    actions = np.where(placed, np.array(kinds)[kind], usual)
    worth = found.worth - bonus * (ordered & (actions[:, None] != kinds)).any(axis=0)
    usage = tuple(
        Usage(fitted.actions[code], limits[code], len(got), float(got.sum()), float(more))
        for code, more in zip(kinds, worth, strict=True)
        for got in [saved[actions == code]]
    )
    _warn(fitted, usage, found.tied, int(((bound != _FREE) & (actions != bound)).sum()))
    return Allocation(actions, saved, usage)


def _warn(fitted: Fitted, usage: tuple[Usage, ...], tied: Codes, overruled: int) -> None:
    hint = (
        "" if fitted.limits else "; a model fitted with max_share (--max-share) ranks them better"
    )
    for one, count in zip(usage, tied.tolist(), strict=True):
        if count:
            warn(
                f"a tie for the last places of {one.action!r}: {count:,} more cases would save as "
                f"much, and the earlier rows got them{hint}"
            )
    if overruled:
        warn(f"{overruled:,} cases do not get the action of their locked rule, for want of places")
    if fitted.certificate and fitted.certificate.met:
        warn("the error cap may not hold here: it was certified for the model's own decisions")


def allocation_table(fitted: Fitted, X: Any, capacity: Any) -> pd.DataFrame:
    places, frame = checked_places(fitted, capacity), aligned(fitted, X)
    found = allocated(fitted, Prospects.of_table(fitted, frame, encoded(fitted, frame)), places)
    columns = {"prediction": as_labels(fitted.actions, used=found.actions), "saving": found.savings}
    table = pd.DataFrame(columns, index=frame.index)
    table.attrs["next_place"] = {one.action: one.worth for one in found.usage}
    return table
