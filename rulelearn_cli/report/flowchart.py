"""A tree in a report: its drawing, and a sheet that prints on one page."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import attrs

from policies.model.display import NOT_CLINICAL
from policies.model.fitted import Fitted
from rulelearn.notation.charts.chart import Chart
from rulelearn.notation.charts.printer import chance_in_words, legend
from rulelearn_cli.report.drawing import Drawing, draw, wrapped
from rulelearn_cli.report.sheet import SIZES

_PAPERS = (527, 770), (544, 720)  # A4 and Letter within the margins, in points
_MOST_STEPS = 500  # on the screen
_MOST_ON_PAPER = 80  # more than any page holds
_ROOMY = 8  # points: the least type before a drawing is made compact
_SMALLER = (6.75, 6.5, 6.25, 6)  # than a scorecard's least, since half a tree is of little use
_CUT = 7.5  # for a tree that is too large even so
_FIXED = 7  # ems: the blanks, and the spaces between parts
_HOW = "Start at the top. At each box, follow the line down to the answer that fits."


@attrs.frozen(kw_only=True)
class ChartSheet:
    """A drawing on paper, in type of `size` points, with the `legend` under it."""

    title: str
    intro: str
    drawing: Drawing
    legend: str
    notice: str
    size: float

    @property
    def fits(self) -> bool:
        return all(self.height(width / self.size) <= tall / self.size for width, tall in _PAPERS)

    def height(self, width: float) -> float:
        """In ems, as the `width` is."""
        texts = [(self.intro, 1.0), (self.legend, 1.0), (self.notice, 1.1)]
        lines: float = sum(wrapped([text], width) for text in texts if text[0])
        lines += 1.5 * wrapped([(self.title, 1.1)], width / 1.5)
        return _FIXED + 1.3 * lines + self.drawing.height(width)


def chart_blocks(chart: Chart) -> Iterator[str | Drawing]:
    drawing = draw(chart, _MOST_STEPS)
    yield " ".join([_HOW, *_omissions(chart, drawing, "to draw whole")])
    yield drawing
    yield " ".join(
        [*_legend(chart, drawing), "The report ends with the flowchart on one page, to print."]
    )


def chart_sheet(fitted: Fitted, chart: Chart) -> ChartSheet:
    """In the largest type that fits. Of a tree that none fits, the part that most cases reach."""

    def sheet(drawing: Drawing, size: float) -> ChartSheet:
        return ChartSheet(
            title="Flowchart" + (f" for \u201c{fitted.target}\u201d" if fitted.target else ""),
            intro=" ".join([_HOW, *_omissions(chart, drawing, "for one page")]),
            drawing=drawing,
            legend=" ".join(_legend(chart, drawing)),
            notice=NOT_CLINICAL * chart.priced,
            size=size,
        )

    def cut(steps: int) -> ChartSheet:
        return sheet(draw(chart, steps, compact=True), _CUT)

    if len(chart.steps) <= _MOST_ON_PAPER:
        roomy, compact = (draw(chart, _MOST_ON_PAPER, compact=way) for way in (False, True))
        tries = [sheet(roomy, size) for size in SIZES if size >= _ROOMY]
        tries += [sheet(compact, size) for size in (*SIZES, *_SMALLER)]
        if whole := next((one for one in tries if one.fits), None):
            return whole
    counts = range(1, _MOST_ON_PAPER)
    return cut(max(bisect_left(counts, True, key=lambda steps: not cut(steps).fits), 1))


def _legend(chart: Chart, drawing: Drawing) -> list[str]:
    unsaid = drawing.headings[-1].lower() != chance_in_words(chart).lower()
    return [*legend(chart), *[f"The last column is the {chance_in_words(chart)}."] * unsaid]


def _omissions(chart: Chart, drawing: Drawing, purpose: str) -> Sequence[str]:
    if not drawing.omitted:
        return []
    drawn = sum(bool(row.question) for row in drawing.rows)
    return [
        f"This tree is too large {purpose}: {drawing.omitted:,} of its {len(chart.steps) - 1:,} "
        f"answers are left out, and {chart.size - drawn:,} of its {chart.size:,} questions. "
        "Those that most cases reach are drawn, and the report's rules cover every case."
    ]
