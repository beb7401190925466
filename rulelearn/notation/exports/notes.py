"""The comments that SQL and PMML share: the model in words, and what it assumes of a table."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulelearn.base import printable, quoted
from rulelearn.data import Attribute
from rulelearn.io import Reading
from rulelearn.io.cells.units import SECONDS
from rulelearn.notation.cards import printer
from rulelearn.notation.printer import evidence_in_words, print_rules
from rulelearn.rules import RuleSet
from rulelearn.scorecards import Scorecard


def rules_in_words(rules: RuleSet, values: str) -> Iterator[str]:
    """`values` is the language's word for what it works out, such as "columns"."""
    yield evidence_in_words(rules)
    if rules.evidence == "vote":
        order = ", ".join(map(quoted, rules.caution))
        yield f"The _votes {values} count thousandths, for {order} in turn. The earlier wins a tie."
    for rule in print_rules(rules):
        yield f"{rule.number:>3}  {rule.statement}"


def card_in_words(card: Scorecard, values: str) -> Iterator[str]:
    yield printer.direction_in_words(card)
    if card.by_class:
        yield f"The points are for {', '.join(map(quoted, card.classes))} in turn."
    for line in printer.print_lines(card):
        yield f"  {attrs.evolve(line, locked=False)}"
    yield from printer.decision_in_words(card)
    if card.risks:
        yield f"The risk is the chance of {quoted(card.toward)}."
    if not (card.cutoffs or card.highest_wins):
        yield f"The _cost {values} compare the actions in turn. Those up to _least count as a tie."


def of_kind(kind: str, attributes: Iterable[Attribute]) -> list[str]:
    """The names of one kind of attribute. Durations are left to `scales`."""
    return [one.name for one in attributes if one.kind == kind and one.unit != SECONDS]


def scales(attributes: Iterable[Attribute], durations: str) -> Iterator[str]:
    """How orders, durations and columns of 0 and 1 are read. `durations` is what those may be."""
    for one in attributes:
        if one.ordinal:
            order = " < ".join(map(quoted, one.values))
            yield from about([one.name], f"{order}; any other value is a gap")
        elif one.binary:
            yield from about([one.name], "held only 0 and 1; any number above 0 counts as 1")
        elif one.unit == SECONDS:
            yield from about([one.name], f"is a duration, and must hold {durations}")


def cleaning(used: Sequence[str], reading: Reading | None, export: str) -> Iterator[str]:
    steps: dict[str, list[str]] = {}
    for text, own in (reading or Reading()).restrict(used).cleaning().items():
        for step in own:
            steps.setdefault(step, []).append(text)
    if steps:
        yield (
            "The training file was cleaned as follows. "
            f"This {export} assumes that the table was too."
        )
    for step, names in steps.items():
        yield from about(names, step)


def about(names: Sequence[str], remark: str) -> list[str]:
    line = f"{', '.join(map(quoted, names))}: {printable(remark)}"
    return textwrap.wrap(f"  {line}", 97, subsequent_indent="    ", break_on_hyphens=False)
