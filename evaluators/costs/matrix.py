"""Error costs resolved against a table's classes."""

import difflib
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from evaluators.costs.costs import Costs
from evaluators.costs.errors import ANY, Per, repeated
from rulelearn import released
from rulelearn.base import Codes, Floats, InputError, Label, as_text, find_label, suggest, warn
from rulelearn.base.errors import AbsentClassWarning
from rulelearn.data import as_frame, as_numbers
from rulelearn.data.columns import NO_READING
from rulelearn.io import Reading
from rulelearn.io.cells.labels import match_names

_CostRows = dict[tuple[Label, Label], float | Per]


@released.with_later_fields
@attrs.frozen(eq=False)
class CostMatrix:
    """The cost of each action for each class: `fixed`, plus `rates` times a row's `columns`.

    Action k is the right one for class k, and normally has its name. Actions past the classes,
    such as "review", are right for none. `fixed` is classes by actions, and `rates` holds one
    such matrix for each of the `columns` that per-row costs refer to. The `limited` actions
    cannot be given to every case, so they are no baseline to compare a model with.
    """

    classes: tuple[Label, ...]
    actions: tuple[Label, ...]
    fixed: Floats
    columns: tuple[str, ...]
    rates: Floats
    limited: tuple[int, ...] = ()

    @classmethod
    def of(
        cls, costs: Costs | None, classes: Sequence[Label], actions: Sequence[Label] | None = None
    ) -> "CostMatrix":
        """Price every pair, or refuse by name. `actions` are worked out unless they are given."""
        if not isinstance(costs, Costs | None):
            raise InputError(f"costs must be Costs({{(true, predicted): cost}}), not {costs!r}")
        table = _respelled(costs or Costs(), classes)
        if actions is None:
            _check_absent(table, classes)
            actions = _actions(table, classes)
            _check_signs(table, classes)
        pairs = zip(classes, actions, strict=False)
        cells = [[_cell(table, true, a, right, classes) for a in actions] for true, right in pairs]
        columns = sorted({cell.column for row in cells for cell in row if isinstance(cell, Per)})
        fixed = np.zeros((len(classes), len(actions)))
        rates = np.zeros((len(columns), *fixed.shape))
        for true, action in np.ndindex(fixed.shape):
            cell = cells[true][action]
            fixed[true, action] = cell.plus if isinstance(cell, Per) else cell
            if isinstance(cell, Per):
                rates[columns.index(cell.column), true, action] = cell.rate
        return cls(tuple(classes), tuple(actions), fixed, tuple(columns), rates)

    @classmethod
    def covering(
        cls, costs: Costs, classes: Sequence[Label], predicted: Sequence[Label] = ()
    ) -> "CostMatrix":
        """For rows that may lack some classes: add those that the costs or predictions name."""
        classes = list(classes)
        actions = [action for _, action, _ in costs.errors]
        truths = {true for true, _ in _respelled(costs, classes)}
        named = [true for true, _, _ in costs.errors if not _misspelt(true, classes, truths)]
        for label in [*named, *(p for p in predicted if find_label(p, actions) is None)]:
            if label != ANY and find_label(label, classes) is None:
                classes.append(label)
        return cls.of(costs, classes)

    def spelled_as(self, names: Sequence[str]) -> "CostMatrix":
        """With its `columns` named as a table names them: `unit_price` as `Unit price`."""
        columns = tuple(match_names([name], names).get(name, name) for name in self.columns)
        return self if columns == self.columns else attrs.evolve(self, columns=columns)

    def amounts(self, table: Any, *, gaps: bool = False, reading: Reading | None = None) -> Floats:
        """Rows by `columns`, read from a table. Unless it may have `gaps`, one is refused."""
        frame = as_frame(table)
        amounts = np.empty((len(frame), len(self.columns)))
        for place, name in enumerate(self.spelled_as(list(frame.columns)).columns):
            if name not in frame.columns:
                hint = suggest(name, frame.columns)
                raise InputError(f"a cost is per {name!r}, but there is no such column; {hint}")
            amounts[:, place] = as_numbers(frame[name], reading or NO_READING)
            for row in np.flatnonzero(~np.isfinite(amounts[:, place]))[: not gaps]:
                raise InputError(f"a cost is per {name!r}, but row {row + 1} has no value there")
        return amounts

    def losses(self, labels: Codes, amounts: Floats) -> Floats:
        """Rows by actions: what each action would cost each row, given its true class."""
        losses = self.fixed[labels]
        for rates, amount in zip(self.rates, amounts.T, strict=True):
            losses += rates[labels] * amount[:, None]
        return losses

    def risks(self, proba: Floats, amounts: Floats) -> Floats:
        """Rows by actions: the expected cost of each action under class probabilities."""
        risks = proba @ self.fixed
        for rates, amount in zip(self.rates, amounts.T, strict=True):
            risks += (proba @ rates) * amount[:, None]
        return risks

    def typical(self, amounts: Floats, weights: Floats | None = None) -> Floats:
        """Classes by actions: the costs for a row of average amounts."""
        if not self.columns:
            return self.fixed
        return self.fixed + np.tensordot(np.average(amounts, 0, weights), self.rates, 1)


def _respelled(costs: Costs, classes: Sequence[Label]) -> _CostRows:
    """The cost rows, with each label spelled as the table spells it."""
    known = [ANY, *classes]
    texts = {as_text(label) for label in classes}

    def spell(label: Label) -> Label:
        if as_text(label) not in texts and find_label(label, known) is None:
            known.append(label)
        return known[find_label(label, known) or 0]

    table: _CostRows = {}
    for true, predicted, cost in costs.errors:
        pair = spell(true), spell(predicted)
        if pair in table:
            raise InputError(repeated(true, predicted))
        table[pair] = cost
    return table


def _lookup(table: _CostRows, true: Label, action: Label, is_class: bool) -> float | Per | None:
    """The most specific row for an error. An action that is no class keeps its own flat price."""
    if (true, action) in table:
        return table[true, action]
    by_action, by_truth = table.get((ANY, action)), table.get((true, ANY))
    if is_class and None not in (by_action, by_truth) and by_action != by_truth:
        raise InputError(
            f"two rows with * price calling {true!r} {action!r}; add a row that names both labels"
        )
    rows = (by_action, by_truth, table.get((ANY, ANY)))
    return next((cost for cost in rows if cost is not None), None)


def _cell(
    table: _CostRows, true: Label, action: Label, right: Label, classes: Sequence[Label]
) -> float | Per:
    if action == true or (action == right and (ANY, action) not in table):
        return table.get((true, action), 0.0)
    cost = _lookup(table, true, action, action in classes)
    if cost is None:
        raise InputError(
            f"calling a true {true!r} case {action!r} has no price; "
            f"add the row {as_text(true)},{as_text(action)},COST to the costs"
            f"{_likely_slip(table, true, action, classes)}"
        )
    return cost


def _likely_slip(table: _CostRows, true: Label, action: Label, classes: Sequence[Label]) -> str:
    """A price is often missing only because a label has two spellings."""
    named = {label for pair in table for label in pair} - {ANY}
    for label in (action, true):
        if label in classes and label in named:
            continue
        others = sorted(as_text(other) for other in named if other != label)
        for close in difflib.get_close_matches(as_text(label), others, n=1, cutoff=0.75):
            place = "costs" if label in named else "data"
            return f", or if {label!r} and {close!r} are the same, correct the {place}"
    return ""


def _check_signs(table: _CostRows, classes: Sequence[Label]) -> None:
    """Losses typed as negative amounts, or a table of profits, would get the worst model."""

    def pays_to_err(true: Label) -> bool:
        errors = (table.get((true, other)) for other in classes if other != true)
        right = _size(table.get((true, true)))
        return any(cost is not None and _size(cost) < right for cost in errors)

    if any(_size(cost) < (0, 0) for cost in table.values()) and all(map(pays_to_err, classes)):
        warn(
            "for every class, a wrong prediction costs less than the right one, so a model will "
            "try to be wrong. A negative cost is a gain: write losses as positive amounts"
        )


def _misspelt(label: Label, classes: Sequence[Label], named: set[Label]) -> bool:
    """Whether a label is near a class that the costs never name in its place."""
    unnamed = [as_text(other).casefold() for other in classes if other not in named]
    return bool(difflib.get_close_matches(as_text(label).casefold(), unnamed, cutoff=0.8))


def _check_absent(table: _CostRows, classes: Sequence[Label]) -> None:
    """Refuse an unknown true label, unless it is priced as a class that these rows lack."""
    truths = {true for true, _ in table}
    for label in sorted(truths - {ANY, *classes}, key=as_text):
        pairs = [pair for other in classes for pair in ((label, other), (other, label))]
        unpriced = any(_lookup(table, *pair, False) is None for pair in pairs)
        if unpriced or _misspelt(label, classes, truths):
            hint = suggest(label, classes)
            if as_text(label).casefold() in ("any", "all", "either", "both"):
                hint = "write * for any label"
            raise InputError(f"the costs name {label!r}, which is no class; {hint}")
        warn(AbsentClassWarning(f"the costs name the class {label!r}, but no row has it"))


def _actions(table: _CostRows, classes: Sequence[Label]) -> tuple[Label, ...]:
    predicted = {action for _, action in table}
    extra = sorted(predicted - {ANY, *classes}, key=as_text)
    truths = {true for true, _ in table}
    for action in extra:
        deliberate = action in truths or (ANY, action) in table
        if not deliberate and _misspelt(action, classes, predicted):
            hint = suggest(action, classes)
            raise InputError(f"the costs predict {action!r}, which is no class; {hint}")
    right: Sequence[Label] = classes
    if len(extra) == len(predicted) >= len(classes) > 1 and truths >= set(classes):
        right = _right_actions(table, classes, extra) or classes
    others = [action for action in extra if action not in right]
    others.sort(key=lambda a: [_size(_lookup(table, true, a, False)) for true in classes])
    return (*right, *others)


def _size(cost: float | Per | None) -> tuple[float, float]:
    return (cost.rate, cost.plus) if isinstance(cost, Per) else (0.0, cost or 0.0)


def _right_actions(
    table: _CostRows, classes: Sequence[Label], actions: Sequence[Label]
) -> list[Label] | None:
    """For costs that predict no class at all, each class's own action: its cheapest.

    Given `fraud,pay` and `legit,deny`, denying is right for fraud, and paying for the rest.
    """
    right = [min(actions, key=lambda a: _size(_lookup(table, true, a, False))) for true in classes]
    return right if len(set(right)) == len(right) else None
