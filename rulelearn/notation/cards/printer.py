"""The one printer of scorecards. The terminal, notebook, report and exports lay out what it gives.

Every number is spelled in full, so that a reader can work out each decision.
"""

import math
from collections.abc import Iterable, Sequence

import attrs
import numpy as np

from rulelearn.base import Label, as_text, quoted
from rulelearn.base.percents import percent
from rulelearn.notation.printer import comment, condition_in_words
from rulelearn.rules import Condition
from rulelearn.rules.rule import titled
from rulelearn.scorecards import Losses, Scorecard
from rulelearn.scorecards.totals import range_in_words

_CHANCES = (
    "Give the highest total a weight of 1, and halve it for each such lead that a class trails by. "
    "Each class's share of the weights is its chance."
)


@attrs.frozen
class PrintedLine:
    """One line of a scorecard, with all that is shown of it.

    Parameters
    ----------
    number
        Its place, from 1.
    points
        Signed, as "+4": one for each of `point_headings`.
    premise, conditions
        Its conditions as one text, and one by one.
    locked
        Whether learning must keep it.
    name
        Its name, if it has one.
    covers
        The cases that it holds for. NaN if they were not counted.
    """

    number: int
    points: tuple[str, ...]
    premise: str
    conditions: tuple[Condition, ...]
    locked: bool
    name: str | None
    covers: float

    def __str__(self) -> str:
        points = " ".join(f"{one:>2}" for one in self.points)
        return titled(self.name, f"{points}  {self.premise}" + " LOCKED" * self.locked)

    def in_words(self) -> list[str]:
        """Each condition, without the quotes that a file needs. Starting points have none."""
        return list(map(condition_in_words, self.conditions))


@attrs.frozen
class PrintedRange:
    """One row of the risk table.

    Parameters
    ----------
    totals
        As "under 3", "3 to 5", "6", "7 or more" or "any".
    risk
        The chance of the class that more points lead to. NaN if the card has no risks.
    action
        What the card decides. None where a case's own costs do.
    cases
        The cases with such a total. NaN if they were not counted.
    """

    totals: str
    risk: float
    action: Label | None
    cases: float


def print_lines(card: Scorecard, covers: Sequence[float] = ()) -> list[PrintedLine]:
    """Each line, with one of `covers` for each if any are given.

    >>> from rulelearn.scorecards import Cutoffs, Line
    >>> lines, labels = [Line([Condition("debt", ">", 5)], 4)], ["ok", "bad"]
    >>> card = Scorecard(lines, labels, labels, cutoffs=Cutoffs([3], labels))
    >>> print(*print_lines(card), *decision_in_words(card), sep="\\n")
    +4  debt > 5
    Total 3 or more: bad.  Under 3: ok.
    """
    counts = covers or [math.nan] * len(card.lines)
    return [
        PrintedLine(n, tuple(map(signed, x.points)), x.premise, x.conditions, x.locked, x.name, c)
        for n, (x, c) in enumerate(zip(card.lines, counts, strict=True), 1)
    ]


def range_starts(card: Scorecard) -> list[int]:
    """The totals at which the risk or the action changes."""
    return sorted({start for part in (card.cutoffs, card.risks) if part for start in part.starts})


def print_ranges(card: Scorecard, cases: Sequence[float] = ()) -> list[PrintedRange]:
    """The risk table, from the lowest totals. A card with a total for each class has none."""
    if card.by_class:
        return []
    starts = range_starts(card)
    totals = np.array([min(starts, default=1) - 1, *starts])
    unknown = [math.nan] * len(totals)
    risks = card.risks.at(totals).tolist() if card.risks else unknown
    actions = [None if card.amounts else card.actions[a] for a in card.decide(totals[:, None])]
    words = [range_in_words(starts, place) for place in range(len(totals))]
    return list(map(PrintedRange, words, risks, actions, cases or unknown))


def signed(points: int) -> str:
    return f"{points:+d}" if points else "0"


def point_headings(card: Scorecard) -> list[str]:
    """The heading of each column of points: "points", or else the classes."""
    return list(map(as_text, card.classes)) if card.by_class else ["points"]


def direction_in_words(card: Scorecard) -> str:
    """How to add the card up, and which class more points lead to."""
    if not card.lines:
        return "The card has no lines, so every total is 0."
    start = "Add up the points of the lines that hold"
    if card.by_class:
        return f"{start}, for each class. More points lead to that class."
    return f"{start}. More points lead to {quoted(card.toward)}."


def card_gaps_in_words(card: Scorecard) -> str:
    """What a gap scores, in a sentence."""
    tests = [test for line in card.lines for test in line.conditions]
    if not tests:
        return "A gap changes no total."
    if any(test.holds_on_gap for test in tests):
        return 'A gap meets a condition that says "missing". It fails any other, and scores 0.'
    return "A gap fails every condition, and scores 0."


def cutoffs_in_words(card: Scorecard) -> list[str]:
    """A sentence for each range of the cut-offs, from the highest."""
    return card.cutoffs.sentences if card.cutoffs else []


def decision_in_words(card: Scorecard) -> list[str]:
    """How totals lead to an action, as lines of text. Those of a list are indented."""
    odds = []
    if card.doubling:
        odds = [f"A lead of {_lead(card.doubling)} doubles the odds of one class against another."]
    if card.cutoffs:
        return ["  ".join(cutoffs_in_words(card)), *odds]
    if card.losses and not card.highest_wins:
        return [*odds, *_losses_in_words(card, card.losses)]
    order = ", ".join(map(quoted, card.classes))
    lines = [f"The highest total wins. A tie goes to the earliest of {order}."]
    pairs = zip(card.classes, card.actions, strict=False)
    if others := [f"{quoted(a)} for {quoted(c)}" for c, a in pairs if a != c]:
        lines.append(f"The action is {', '.join(others)}.")
    return [*lines, *odds]


def _lead(points: float) -> str:
    return f"{as_text(points)} point{'s' * (points != 1)}"


def _losses_in_words(card: Scorecard, losses: Losses) -> list[str]:
    source = "The totals give" if card.by_class else "The risk for the total gives"
    own = ", and the case's own costs decide" * bool(losses.columns)
    lines = [
        f"{source} the chance of each class{own}.",
        *[_CHANCES] * card.by_class,
        "Multiply each cost below by its class's chance, and add up for each action.",
        "Take the action with the least sum. A tie goes to the earlier.",
    ]
    for action, label in enumerate(card.actions):
        costs = [(_loss(losses, true, action), quoted(c)) for true, c in enumerate(card.classes)]
        parts = [f"{cost} if truly {true}" for cost, true in costs if cost]
        lines.append(f"  Choosing {quoted(label)} costs {'; '.join(parts) or 'nothing'}.")
    lines += [
        f"The costs of {quoted(label)} include {as_text(price)} that is not paid: it holds that "
        "action to its capacity."
        for label, price in zip(card.actions, losses.shadow_prices, strict=False)
        if price
    ]
    for name, amount in zip(losses.columns, losses.typical, strict=True):
        lines.append(f"Where {quoted(name)} is missing, use a typical {as_text(amount)}.")
    return lines


def _loss(losses: Losses, true: int, action: int) -> str:
    rates = [table[true][action] for table in losses.rates]
    parts = [
        quoted(name) if rate == 1 else f"{as_text(rate)} * {quoted(name)}"
        for name, rate in zip(losses.columns, rates, strict=True)
        if rate
    ]
    fixed = losses.fixed[true][action]
    return " + ".join(parts + [as_text(fixed)] * bool(fixed))


def format_card(
    card: Scorecard,
    *,
    heading: Iterable[str] = (),
    covers: Sequence[float] = (),
) -> str:
    """The text of a scorecard's file. The losses are only in its comments.

    >>> from rulelearn.scorecards import Cutoffs, Line
    >>> lines, labels = [Line([Condition("debt", ">", 5)], 4)], ["ok", "bad"]
    >>> print(format_card(Scorecard(lines, labels, labels, cutoffs=Cutoffs([3], labels))))
    More points lead to bad.
    <BLANKLINE>
    +4  debt > 5
    <BLANKLINE>
    Total 3 or more: bad.  Under 3: ok.
    <BLANKLINE>
    """
    opening = f"More points lead to {quoted(card.toward)}."
    if card.by_class:
        opening = f"Points for {', '.join(map(quoted, card.classes))}"
    lines = [
        f"{line}  # line {line.number}: cases {line.covers:.10g}" if covers else str(line)
        for line in print_lines(card, covers)
    ]
    decision = decision_in_words(attrs.evolve(card, doubling=None) if card.cutoffs else card)
    if not card.cutoffs:
        fixed = comment("These costs are the model's own, and cannot be edited here.")
        decision = [
            *map(comment, decision),
            "The highest total wins." if card.highest_wins else fixed,
        ]
    risks = [f"Odds double every {_lead(card.doubling)}."] if card.doubling else []
    if table := card.risks:
        for place, risk in enumerate(table.risks):
            risks.append(f"Risk {range_in_words(table.starts, place)}: {percent(risk, 17)}")
    blocks = [list(map(comment, heading)), [opening], lines, decision, risks]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
