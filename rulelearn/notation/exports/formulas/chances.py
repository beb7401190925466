"""The probabilities of the classes, as `predict_proba` gives them."""

from collections.abc import Sequence

import attrs

from rulelearn.base import Floats, InputError, warn
from rulelearn.notation.exports import Exportable
from rulelearn.notation.exports.formulas import cards, states, trees
from rulelearn.notation.exports.formulas.language import Formula, Language, Step
from rulelearn.notation.printer import refuse_function
from rulelearn.rules.partition import partitions
from rulelearn.scorecards import Scorecard

_MOST_FIGURES = 20_000  # in a table of probabilities


@attrs.frozen
class Chances:
    """Working `steps`, then the `columns` of probabilities, and `notes` on them.

    The formulas start from the name `basis`, which the export gives: a scorecard's `_total`, the
    number of the deciding `_rule`, or that of the tree's `_node` where the case stops.
    """

    steps: Sequence[Step] = ()
    columns: Step = attrs.field(factory=dict)
    notes: Sequence[str] = ()
    basis: str | None = None

    def after(self, steps: Sequence[Step]) -> list[Step]:
        """The steps of the decision, and then what the probabilities need besides."""
        done = {name for step in steps for name in step}
        return [*steps, *(step for step in self.steps if not done.issuperset(step))]


def chances_of(model: Exportable, write: Language) -> Chances:
    """A model without probabilities, or with a method of its own for them, is refused."""
    if model.chart:
        return _of_tree(model, write)
    if card := model.card:
        if not card.calibrated:
            raise InputError(_lacking("this scorecard has no risks"))
        lines, source = card.lines, "the total"
    else:
        rules = model.rules()
        refuse_function(rules, "an export")
        if model.model is not rules:
            raise InputError(
                f"a {type(model.model).__name__} is exported as its rules, which do not hold its "
                "probabilities; leave out --proba"
            )
        if not rules.counts:
            raise InputError(_lacking("these rules have no probabilities"))
        lines, source = rules.rules, "the deciding rule"  # type: ignore[assignment]
    notes = [f"Each p(CLASS) is the probability of that class, from {source}."]
    if model.gaps_are_unknown and model.model.patterns:
        parts = partitions(lines, model.schema)
        if states.count(parts) * len(model.classes) <= _MOST_FIGURES:
            proba = model.proba(states.every_state(parts, model.schema))
            notes += [
                "Tests have prices, so a gap is a result not yet known, and p allows for that.",
                "It is looked up by _state, which numbers how a case's values meet the conditions.",
            ]
            step = {"_state": states.number(parts, write)}
            return Chances([step], _named(model, _looked_up("_state", proba, 0, write)), notes)
        warn(
            "where a case lacks a tested value, the exported probabilities may differ from those "
            f"of predict --proba: they are those of {source}, and do not allow for the result"
        )
        notes += [
            "Where a case lacks a tested value, p may differ from that of predict --proba, which",
            "allows for the unknown result. This model tests too much for that to be written here.",
        ]
    if card:
        steps, formulas = _of_card(card, write)
        return Chances(steps, _named(model, _sorted(model, formulas)), notes, "_total")
    formulas = _looked_up("_rule", rules.shares(), 1, write)
    return Chances((), _named(model, _sorted(model, formulas)), notes, "_rule")


def _lacking(fault: str) -> str:
    return (
        f"{fault} to export; measure them on labelled rows, with evaluate --rules FILE -o MODEL "
        "or with_rules(text, X, y), or leave out --proba"
    )


def _of_tree(model: Exportable, write: Language) -> Chances:
    notes = ["Each p(CLASS) is the probability of that class, from the node where a case stops."]
    if not trees.detours(model.model):
        formulas = _looked_up("_node", model.model.chances, 1, write)
        return Chances((), _named(model, _sorted(model, formulas)), notes, "_node")
    notes += ['A gap that goes on by "or missing" tells nothing, so there p weighs every branch.']
    steps, formulas = trees.weighed(model.model, write)
    return Chances(steps, _named(model, _sorted(model, formulas)), notes)


def _of_card(card: Scorecard, write: Language) -> tuple[list[Step], list[Formula]]:
    if not card.by_class:
        step = {"_risk": cards.risk(card, write)}
        return [step], cards.either_way(card, write.named("_risk"), write)
    odds = cards.odds(card, write)
    steps = [odds, {"_odds": write.call("+", *map(write.named, odds))}]
    return steps, [write.call("/", write.named(name), write.named("_odds")) for name in odds]


def _looked_up(name: str, table: Floats, first: int, write: Language) -> list[Formula]:
    """Each column of a table, at the row that a named value gives. Rows count from `first`."""
    starts = [n for n in range(1, len(table)) if (table[n] != table[n - 1]).any()]
    numbers = [first + start for start in starts]
    return [
        write.call("double", write.by_range(name, numbers, list(map(write.real, column))))
        for column in table[[0, *starts]].T.tolist()
    ]


def _sorted(model: Exportable, formulas: Sequence[Formula]) -> list[Formula]:
    return [formulas[model.classes.index(label)] for label in model.sorted_classes]


def _named(model: Exportable, formulas: Sequence[Formula]) -> Step:
    return {f"p({label})": p for label, p in zip(model.sorted_classes, formulas, strict=True)}
