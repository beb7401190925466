"""A chart as indented text, and the words that its drawings share."""

from collections.abc import Callable
from functools import partial

import attrs

from rulelearn.base import as_text, quoted
from rulelearn.base.percents import rough
from rulelearn.notation.charts.chart import Chart, Ending, Question, Span, Step
from rulelearn.notation.layout import TextTable, figure
from rulelearn.notation.printer import condition_in_words
from rulelearn.rules.conditions import conjunction

_CHARGES = {"free": "free", "known": "already known", "ordered": "already ordered"}

brief = partial(rough, most=1)  # a share in a chart


def chart_lines(chart: Chart) -> list[str]:
    """A row for each question, answer and way out, with its figures; and what those mean."""
    chance = "p(wrong)" if chart.concern is None else f"p({quoted(chart.concern)})"
    header = ["cases", *["price", "spent"] * chart.priced, "risk", chance, "rule", "flowchart"]
    places = [(chart.steps[place], closing) for place, closing in chart.outline()]
    rows = [_row(chart, step, closing) for step, closing in places if step.ending or not closing]
    table = TextTable(header, rows, ">" * (len(header) - 1) + "<")
    return [*table.lines(), *legend(chart), "Rule is its number when the tree is written as rules."]


def _row(chart: Chart, step: Step, way_out: bool) -> list[str]:
    question, answer = step.question, conjunction(step.conditions)
    start = "| " * step.depth + f"{answer}: " * bool(answer)
    if question and not way_out:
        price = price_in_words(question).removeprefix("already ")
        asked = f"ask {quoted(question.attribute)}"
        if question.together:
            asked += f", and order with it {', '.join(map(quoted, question.together))}"
        return [brief(step.share), *[price, ""] * chart.priced, "", "", "", start + asked]
    if question:
        left = ["missing"] * question.stops_gaps + ["anything else"] * question.stops_others
        start = f"{'| ' * (step.depth + 1)}{quoted(question.attribute)} is {' or '.join(left)}: "
    end = step.ending
    assert end
    figures = [*["", span(end.spent)] * chart.priced, risk(end, quoted), brief(end.chance)]
    return [brief(end.share), *figures, str(end.rule), f"{start}decide {quoted(end.action)}"]


def legend(chart: Chart) -> list[str]:
    """What the figures mean, a sentence each."""
    lines = [
        f"Cases is the share of {figure(chart.cases)} training cases that get there.",
        "Risk is the expected cost of the decision" + ", without the tests" * chart.priced + ".",
    ]
    if chart.priced:
        lines.append("Spent is the price of all the tests on the way, if none was known before.")
    prices = [step.question.price for step in chart.steps if step.question]
    if any(price and price[0] != price[1] for price in prices):
        lines.append("A price with a range depends on the case.")
    return lines


def answer_in_words(step: Step) -> str:
    """The conditions that lead to a step, without their attribute's name."""
    words = [
        condition_in_words(attrs.evolve(test, or_missing=False))[len(test.attribute) + 1 :]
        for test in step.conditions
    ]
    takes_gaps = bool(words) and all(test.or_missing for test in step.conditions)
    return " and ".join(words) + ", or no result" * takes_gaps


def way_out_in_words(question: Question) -> str:
    return " or ".join(["no result"] * question.stops_gaps + ["other"] * question.stops_others)


def price_in_words(question: Question) -> str:
    """Empty without prices."""
    return _CHARGES.get(question.charge or "") or span(question.price)


def chance_in_words(chart: Chart) -> str:
    return f"chance of {'error' if chart.concern is None else as_text(chart.concern)}"


def risk(ending: Ending, spell: Callable[[str], str] = str) -> str:
    """The expected cost. `spell` writes the name of a column that a cost is per."""
    parts = [f"{_about(rate)} x {spell(name)}" for name, rate in ending.rates.items()]
    return " + ".join(parts + [_about(ending.risk)] * bool(ending.risk or not parts))


def span(amounts: Span | None) -> str:
    return " to ".join(dict.fromkeys(figure(round(amount, 9)) for amount in amounts or ()))


def _about(amount: float) -> str:
    """An expectation, to three digits or to the whole unit."""
    return figure(round(amount)) if abs(amount) >= 100 else f"{amount + 0:.3g}"
