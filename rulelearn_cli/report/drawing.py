"""A tree drawn as rows of boxes and connectors, and the height that the rows take.

Lengths are in ems, and follow `templates/drawing.css`. The browser wraps the text, so nothing can
overlap; a report has no scripts to measure it, so widths are estimated, for Arial.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

import attrs
from rich.cells import cell_len

from rulelearn.base import as_text, printable
from rulelearn.notation.charts import printer
from rulelearn.notation.charts.chart import Chart, Step

_DEEPEST = 20  # levels of indentation
_LINE, _INDENT, _BOLD = 1.2, 1.3, 1.1
_ROW, _BOX = 0.2, 0.25  # the space around a row's text, and more for a question's
_WIDEST = 11  # a column of figures


@attrs.frozen(kw_only=True)
class Row:
    """An `answer`, and the `question` or the `action` that it leads to, or a `remark`.

    For each level above it, `lines` says whether that connector goes on down. A row is `dashed`
    if it is a way out. A question may have its `way_out` beside it, as an answer and an action.
    """

    lines: Sequence[bool] = ()
    answer: str = ""
    question: str = ""
    action: str = ""
    remark: str = ""
    way_out: tuple[str, str] | None = None
    dashed: bool = False
    figures: Sequence[str] = ()

    def words(self) -> list[tuple[str, float]]:
        """Its pieces of text, each with the width of its type."""
        case, action = self.way_out or ("", "")
        led = f"{self.answer} \u2192" * bool(self.answer)
        beside = f"\u2003{case} \u2192" * bool(case)
        named = f"({self.question or self.action})" * bool(self.question or self.action)  # padded
        return [(led, 1), (named, _BOLD), (self.remark, 1), (beside, 1), (action, _BOLD)]


@attrs.frozen
class Drawing:
    """`headings` are those of the figures. `omitted` counts the steps that it leaves out."""

    headings: Sequence[str]
    rows: Sequence[Row]
    omitted: int

    @cached_property
    def widths(self) -> list[float]:
        """Of the columns of figures. Their headings wrap."""
        columns = zip(*(row.figures for row in self.rows), strict=True)
        widths = [max(map(_width, cells)) for cells in columns]
        least = [_BOLD * max(map(_width, heading.split())) for heading in self.headings]
        return [round(min(max(pair), _WIDEST) + 0.9, 1) for pair in zip(widths, least, strict=True)]

    def height(self, width: float) -> float:
        room = [column - 0.7 for column in self.widths]
        heads = zip(self.headings, room, strict=True)
        height = _LINE * max(wrapped([(text, _BOLD)], size) for text, size in heads) + 0.5
        for row in self.rows:
            free = width - sum(self.widths) - _INDENT * len(row.lines) - 1.2
            cells = zip(row.figures, room, strict=True)
            lines = [wrapped(row.words(), free), *(wrapped([(c, 1)], size) for c, size in cells)]
            height += _LINE * max(lines) + _ROW + _BOX * bool(row.question)
        return height


def draw(chart: Chart, most: int, *, compact: bool = False) -> Drawing:
    """The `most` steps that most cases reach.

    If `compact`, a way out is beside its question, and an answer does not repeat the attribute.
    """
    steps = chart.steps
    busiest = sorted(range(len(steps)), key=lambda place: -steps[place].share)
    shown: set[int] = {-1}
    for place in busiest:
        if len(shown) <= most and steps[place].parent in shown and steps[place].depth <= _DEEPEST:
            shown.add(place)
    placed, rows = list(_rows(chart, shown, compact)), []
    going: list[bool] = []  # by level, from the bottom up: whether a row below hangs there
    for depth, row in reversed(placed):
        going = (going + [False] * depth)[:depth]
        rows.append(attrs.evolve(row, lines=tuple(going)))
        going[-1:] = [True] * bool(depth)
    chance = printer.chance_in_words(chart).removeprefix("chance")
    headings = [
        "Cases",
        *["Spent"] * chart.priced,
        "Risk",
        "Chance" + chance * (_width(chance) < 5),
    ]
    return Drawing(headings, rows[::-1], len(steps) + 1 - len(shown))


def _rows(chart: Chart, shown: Collection[int], compact: bool) -> Iterator[tuple[int, Row]]:
    """Each row after its depth. One row stands for all that is left out below a question."""
    steps, blank = chart.steps, [""] * (2 + chart.priced)
    answers, shares = Counter[int](), dict[int, float]()
    for place, step in enumerate(steps):
        if place not in shown:
            answers[step.parent] += 1
            shares[step.parent] = shares.get(step.parent, 0) + step.share
    for place, closing in chart.outline():
        step = steps[place]
        if place not in shown:
            continue
        if not closing:
            row = _asking(step, blank, compact) if step.question else _ending(step)
            if step.conditions and not compact:
                row = attrs.evolve(row, answer=f"{step.conditions[0].attribute} {row.answer}")
            yield step.depth, row
            continue
        if count := answers[place]:
            remark = f"{count} answer{'s' * (count > 1)} not drawn: see the rules"
            figures = [printer.brief(min(shares[place], 1)), *blank]
            yield step.depth + 1, Row(remark=remark, figures=figures)
        if step.ending and not compact:
            yield step.depth + 1, _ending(step)


def _asking(step: Step, blank: list[str], compact: bool) -> Row:
    question, ending = step.question, step.ending
    assert question
    remark = "price " * (question.charge == "due") + printer.price_in_words(question)
    if question.together:
        remark += f", together with {', '.join(question.together)}"
    way_out = None
    if compact and ending:
        share = f" ({printer.brief(ending.share)})" * bool(ending.share)
        way_out = printer.way_out_in_words(question) + share, as_text(ending.action)
    return Row(
        answer=printer.answer_in_words(step),
        question=f"{question.attribute}?",
        remark=remark,
        way_out=way_out,
        figures=[printer.brief(step.share), *blank],
    )


def _ending(step: Step) -> Row:
    """A leaf, or a question's way out."""
    question, end = step.question, step.ending
    assert end
    answer = printer.answer_in_words(step)
    if question:
        answer = f"{question.attribute}: {printer.way_out_in_words(question)}"
    spent = [printer.span(end.spent)] if end.spent else []
    return Row(
        answer=answer or "any case",
        action=as_text(end.action),
        dashed=bool(question),
        figures=[
            printer.brief(end.share),
            *spent,
            printer.risk(end),
            printer.brief(end.chance),
        ],
    )


def wrapped(pieces: Sequence[tuple[str, float]], room: float) -> int:
    """The lines that some text takes. Each piece comes with the width of its type."""
    lines, used = 1, 0.0
    for text, scale in pieces:
        for word in re.findall("[^ ]+", text):
            width = scale * _width(word)
            if used and used + width > room:
                lines, used = lines + 1, 0
            lines, used = lines + int(width // room), used + width % room + 0.3
    return lines


def _width(text: str) -> float:
    return sum(map(_letter, printable(text)))


@cache
def _letter(letter: str) -> float:
    if letter in "fijlrtI .,:;!'()[]/|-":
        return 0.32
    if letter in "mwMW%@\u2192\u2003" or cell_len(letter) > 1:
        return 1 if letter not in "mw" else 0.83
    return 0.75 if letter.isupper() else 0.56 if letter.isascii() else 0.65
