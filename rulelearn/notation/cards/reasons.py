"""Why a scorecard gave each case its total, in words fit for an adverse-action notice."""

from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np

from rulelearn.base import Array, Codes, Mask, quoted
from rulelearn.data import Cases
from rulelearn.notation.reasons import lacking
from rulelearn.rules.partition import distinct_rows, tested
from rulelearn.scorecards import Line, Scorecard

_MOST_LINES = 4  # in one reason


def card_reasons(card: Scorecard, cases: Cases) -> Array:
    """For each case, its total and the lines that count most against it.

    >>> import pandas as pd
    >>> from rulelearn import Condition, encode
    >>> from rulelearn.scorecards import Cutoffs
    >>> lines = [Line([Condition("debt", ">", 5)], 4), Line([Condition("age", ">", 40)], -2)]
    >>> card = Scorecard(lines, ["ok", "bad"], ["ok", "bad"], cutoffs=Cutoffs([3], ["ok", "bad"]))
    >>> cases = encode(pd.DataFrame({"debt": [9, 1, 1], "age": [50, 30, 50]}))
    >>> print(*card_reasons(card, cases), sep="\\n")
    total 2: debt > 5 (+4)
    total 0: not met: age > 40 (would score -2)
    total -2: nothing counts against the case
    """
    names, holds = tested(card.lines), card.holds(cases)
    gaps = np.array([cases.gaps(cases.schema.index(name)) for name in names], dtype=bool)
    gaps = gaps.reshape(len(names), len(cases)).T
    actions = card.predict(cases) if card.by_class else np.zeros(len(cases), dtype=int)
    patterns = np.packbits(np.column_stack([holds, gaps]), axis=1)
    firsts, kinds = distinct_rows(np.column_stack([actions.astype(np.uint16), patterns]))
    texts = []
    for row in firsts:
        facts = card, holds[row], set(compress(names, gaps[row]))
        texts.append(_favouring(*facts, actions[row]) if card.by_class else _against(*facts))
    return np.array(texts, dtype=object)[kinds]


def totals_in_words(card: Scorecard, totals: Codes, *, so_far: bool) -> str:
    """One case's total, or the three highest if each class has one."""
    ending = " so far" * so_far
    if not card.by_class:
        return f"the total{ending} is {totals[0]}"
    leaders = np.argsort(-totals, kind="stable")[:3]
    listed = ", ".join(f"{totals[n]} for {quoted(card.classes[n])}" for n in leaders)
    return f"the highest totals{ending} are {listed}"


def _against(card: Scorecard, holds: Mask, blank: Collection[str]) -> str:
    """Starting points are the same for all, so they are no reason."""
    points = card.points[:, 0]
    own = np.array([bool(line.conditions) for line in card.lines], dtype=bool)
    parts = _held(card.lines, points * (holds & own), blank) or [
        _unmet(card.lines[place], blank) for place in _largest(-points * ~holds)
    ]
    return f"total {points @ holds}: {'; '.join(parts) or 'nothing counts against the case'}"


def _favouring(card: Scorecard, holds: Mask, blank: Collection[str], action: int) -> str:
    totals = holds @ card.points
    ranking = np.argsort(-totals, kind="stable")
    chosen = action if action < len(card.classes) else ranking[0]
    rival = next(place for place in ranking if place != chosen)
    one, other = quoted(card.classes[chosen]), quoted(card.classes[rival])
    text = f"total {totals[chosen]} for {one} against {totals[rival]} for {other}"
    if action != ranking[0] and not card.cutoffs:
        text += f", but {quoted(card.actions[action])} has the least expected cost"
    parts = _held(card.lines, (card.points[:, chosen] - card.points[:, rival]) * holds, blank)
    return f"{text}: {'; '.join(parts) or f'no line favours {one}'}"


def _largest(points: Codes) -> list[int]:
    return [n for n in np.argsort(-points, kind="stable")[:_MOST_LINES].tolist() if points[n] > 0]


def _held(lines: Sequence[Line], points: Codes, blank: Collection[str]) -> list[str]:
    parts = []
    for place in _largest(points):
        line = lines[place]
        names = [test.attribute for test in line.conditions if test.or_missing]
        parts.append(f"{_titled(line)} (+{points[place]}{_gaps(', as', names, blank)})")
    return parts


def _unmet(line: Line, blank: Collection[str]) -> str:
    names = [test.attribute for test in line.conditions if not test.holds_on_gap]
    return f"not met: {_titled(line)} (would score {line.points[0]}{_gaps(', but', names, blank)})"


def _titled(line: Line) -> str:
    premise = line.premise if line.conditions else "starting points"
    return f"{line.name}: {premise}" if line.name else premise


def _gaps(opening: str, names: Sequence[str], blank: Collection[str]) -> str:
    absent = [name for name in dict.fromkeys(names) if name in blank]
    return f"{opening} {lacking(absent)}" if absent else ""
