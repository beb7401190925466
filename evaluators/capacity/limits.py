"""A limit on an action's share of the cases."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from evaluators.costs import CostMatrix
from evaluators.outcome import ACTION, place_of
from evaluators.problem import Problem
from rulelearn.base import Codes, Floats, InputError, Label, checks, plain

Shares = tuple[tuple[Label, float], ...]


@attrs.frozen
class ShareLimit:
    """The most of the cases that an action may get, and what that limit costs.

    A classifier that was fitted with `max_share` has one for each action in `limits_`.

    Parameters
    ----------
    action
        The class or action.
    most
        The limit, as a share of all cases.
    share
        The share of the training cases that the model gives it. It is None after an edit without
        data.
    worth
        What one more place is expected to save: the limit's shadow price. It is 0 where the model
        has room to spare, and None after an edit.

    Examples
    --------
    >>> from evaluators import ShareLimit
    >>> ShareLimit("call", 0.1, 0.098, worth=12.5).worth
    12.5
    """

    action: Label
    most: float = attrs.field(validator=checks.number(0, 1))
    share: float | None = attrs.field(default=None, validator=checks.number(0, 1, optional=True))
    worth: float | None = attrs.field(default=None, validator=checks.number(0, optional=True))


def limiting(costs: CostMatrix, limits: Sequence[ShareLimit]) -> CostMatrix:
    """The costs, marked with the actions that cannot be a constant, unless that is all of them."""
    codes = tuple(costs.actions.index(one.action) for one in limits if one.most < 1)
    return attrs.evolve(costs, limited=codes) if 0 < len(codes) < len(costs.actions) else costs


def shares_of(actions: Codes, problem: Problem) -> Floats:
    """The share of the cases that some decisions give to each action."""
    cases = np.bincount(actions, problem.mass, len(problem.actions))
    return cases / cases.sum()


def as_shares(given: Any) -> Shares:
    """`max_share` as pairs, checked."""
    pairs = tuple(given.items()) if isinstance(given, Mapping) else given
    if not (isinstance(pairs, tuple | list) and pairs and all(map(_is_pair, pairs))):
        raise InputError(
            f'max_share takes {{action: share}}, such as {{"call": 0.1}}, not {given!r}'
        )
    for action, share in pairs:
        if not (checks.is_number(share) and 0 <= share <= 1):
            raise InputError(
                f"the share of {action!r} must be a fraction from 0 to 1, such as 0.1 for a tenth, "
                f"not {share!r}"
            )
    return tuple((plain(action), float(share)) for action, share in pairs)


def _is_pair(pair: Any) -> bool:
    return isinstance(pair, tuple | list) and len(pair) == 2


def by_code(pairs: Sequence[tuple[Label, Any]], actions: tuple[Label, ...]) -> dict[int, Any]:
    """Limits by the positions of their actions, in that order."""
    limits: dict[int, Any] = {}
    for action, limit in pairs:
        if (code := place_of(action, actions, ACTION)) in limits:
            raise InputError(f"the limit on {actions[code]!r} is repeated; keep one")
        limits[code] = limit
    return dict(sorted(limits.items()))
