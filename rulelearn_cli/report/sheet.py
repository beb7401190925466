"""A scorecard on paper, and the size of type at which it fits one page.

Lengths are in ems, and follow `templates/sheet.css`. A report has no scripts to measure its text,
so widths are estimated, for a wide font.
"""

import math
from collections.abc import Sequence

import attrs
from rich.cells import cell_len

from rulelearn_cli.output import TextTable

_WIDTH, _HEIGHT = 527, 720  # in points, within the margins: A4 is narrower, and Letter shorter
SIZES = (11, 10.5, 10, 9.5, 9, 8.5, 8, 7.5, 7)  # of type, in points
_OVERFLOWING = 8  # the size for a card that needs more pages anyway
_LETTER, _FIGURE, _LINE = 0.6, 0.66, 1.3  # widths of characters, and a line's height
_SMALL = 0.85  # the risk table's type
_FIXED = 14  # the title, the total, the signature, and the spaces between parts
_MOST_LEVEL = 6  # headings of points; more are turned on their side
_MOST_UNSPLIT = 8  # rows in a column of the risk table, if there is room for another


@attrs.frozen
class SheetLine:
    name: str
    conditions: Sequence[str]
    points: Sequence[str]


@attrs.frozen(kw_only=True)
class Sheet:
    """`headings` are those of the points. The action is one of `choices`, or follows `steps`."""

    title: str
    intro: str
    headings: Sequence[str]
    lines: Sequence[SheetLine]
    choices: Sequence[str]
    steps: Sequence[str]
    risk_title: str
    risks: TextTable
    notice: str = ""

    @property
    def sideways(self) -> bool:
        return len(self.headings) > _MOST_LEVEL

    @property
    def size(self) -> float:
        """The largest type at which it fits the page."""
        return next((size for size in SIZES if self._height(size) <= _HEIGHT / size), _OVERFLOWING)

    def risk_columns(self, size: float) -> list[Sequence[Sequence[str]]]:
        """The risk table, cut into as many columns as fit side by side."""
        rows, columns = self.risks.rows, []
        for count in range(math.ceil(len(rows) / _MOST_UNSPLIT), 0, -1):
            length = math.ceil(len(rows) / count)
            columns = [rows[start : start + length] for start in range(0, len(rows), length)]
            if sum(map(self._width, columns)) <= _WIDTH / size:
                break
        return columns

    def _width(self, rows: Sequence[Sequence[str]]) -> float:
        widths = [max(map(cell_len, cells)) for cells in zip(self.risks.header, *rows, strict=True)]
        return _SMALL * (_FIGURE * sum(widths) + 0.6 * len(widths) + 0.8)

    def _height(self, size: float) -> float:
        width, longest = _WIDTH / size, _LETTER * max(map(cell_len, self.headings))
        column = 2.1 if self.sideways else min(max(longest + 0.8, 4), 7)
        room = max(width - 7 - column * len(self.headings), 8)
        texts = [f"{line.name} {' and '.join(line.conditions)}" for line in self.lines]
        height = _FIXED + sum(_wrapped(text, room) + 0.6 for text in texts)
        height += min(longest + _LINE, 10) if self.sideways else _LINE * math.ceil(longest / 6.2)
        height += 1.5 * (_wrapped(self.title, width / 1.7) - _LINE)
        height += sum(_wrapped(text, width - 1.5) for text in (self.intro, *self.steps))
        height += _wrapped(self.notice, width / 1.1)
        height += 1.3 * _wrapped("     ".join(self.choices), width / 1.2)
        if columns := self.risk_columns(size):
            height += 2.5 + _SMALL * _LINE * (len(columns[0]) + 1)
        return height


def _wrapped(text: str, width: float) -> float:
    return _LINE * math.ceil(_LETTER * cell_len(text) / width)
