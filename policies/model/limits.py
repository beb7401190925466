"""A model's limits on its actions' shares: measured on other rows, and in words."""

from collections.abc import Callable, Sequence
from typing import Any

import attrs
import numpy as np

from evaluators import Model, Outcome, Problem, ShareLimit
from evaluators.capacity.limits import shares_of
from policies.model.billing import Bill
from rulelearn.base import quoted


def remeasured(
    limits: Sequence[ShareLimit], model: Model, rows: Problem | None, bill: Bill | None
) -> tuple[ShareLimit, ...]:
    """The limits of an edited model, with its shares of the rows given with the edit, if any."""
    if rows is None or not limits:
        return tuple(ShareLimit(one.action, one.most) for one in limits)
    found = shares_of(model.predict(rows.cases), rows)
    if bill:
        found = np.maximum(found, np.sum(bill.confusion, axis=0) / np.sum(bill.confusion))
    shares = dict(zip(rows.actions, found.tolist(), strict=True))
    return tuple(attrs.evolve(one, share=shares[one.action], worth=None) for one in limits)


def limits_in_words(
    limits: Sequence[ShareLimit], figure: Callable[[float], str], rows: str, remark: str
) -> list[str]:
    """A line for each limit. `figure` spells an amount, and `rows` names those measured.

    The `remark` follows each share.
    """
    lines = []
    for one in limits:
        line = f"Capacity: at most {one.most * 100:g}% of cases may get {quoted(one.action)}"
        line += "." if one.share is None else f"; the model gives it to {one.share:.2%} of {rows}"
        if one.share is not None:
            line += ", which is OVER the limit." if one.share > one.most + 1e-9 else "."
            line += remark
        if one.worth is not None:
            worth = f"about {figure(float(f'{one.worth:.2g}'))}" if one.worth else "nothing"
            line += f" In a new fit, one more place would save {worth}."
        lines.append(line)
    return lines


def limits_checked(limits: Sequence[ShareLimit], *outcomes: Outcome) -> list[dict[str, Any]]:
    """Each limit beside its action's share of some rows. It is `over` if that is beyond chance.

    Of several outcomes, as with and without buying, the larger share counts.
    """
    shares = [own for outcome in outcomes for own in outcome.shares()]
    found = {own["action"]: own for own in sorted(shares, key=lambda own: own["share"])}
    return [
        {**own, "most": one.most, "over": own["share_low"] > one.most}
        for one in limits
        for own in [found[one.action]]
    ]
