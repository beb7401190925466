"""The report on one model: for `fit`, `show` and `evaluate`."""

import math
from collections.abc import Iterator

import attrs

from policies.model.display import (
    NOT_CLINICAL,
    RULES_UNCHARGED,
    UNCHARGED,
    estimate_in_words,
    splitting_lines,
    terms_in_words,
)
from policies.model.fitted import Fitted
from policies.model.weighting import counted, weighting_lines
from rulelearn.base import as_text, quoted
from rulelearn.notation.printer import evidence_in_words, gaps_in_words
from rulelearn_cli.output import TextTable, figure, total
from rulelearn_cli.report import certainty, money
from rulelearn_cli.report.calibration import calibration
from rulelearn_cli.report.capacity import capacity
from rulelearn_cli.report.flowchart import ChartSheet, chart_blocks, chart_sheet
from rulelearn_cli.report.history import loop_path
from rulelearn_cli.report.money import Measured
from rulelearn_cli.report.page import (
    Bar,
    Clauses,
    Content,
    Listing,
    Page,
    Section,
    cards,
    estimate_cards,
    parts,
)
from rulelearn_cli.report.prices import price_list
from rulelearn_cli.report.scorecard import card_blocks, card_sheet
from rulelearn_cli.report.sheet import Sheet
from rulelearn_cli.views.certainty import cap_alert, span
from rulelearn_cli.views.evaluations import Evaluation
from rulelearn_cli.views.models import measured_rows

_SEEN = (
    "These are the cases that the model learned from, so the figures flatter it. "
    "Measure it on other cases before relying on them."
)
_VALIDATED = (
    "The expected cost comes from validation while fitting. The figures below are of {rows}, "
    "so they flatter the model."
)


def fit_page(fitted: Fitted, measured: Measured, source: str | None = None) -> Page:
    """The report of `fit` and `show`: the rows that the model was fitted or last measured on."""
    if measured.summary is None:
        caveat = "The model was edited after fitting, and has not been measured since."
        return _page(fitted, measured, "", caveat)
    rows, action = measured_rows(fitted, measured.summary), measured.summary.baseline_action
    measured = measured.billed(fitted.bill)
    rows += f" in {source}" if source else ""
    if fitted.estimate is None:
        return _page(fitted, measured, rows, "" if fitted.was_edited else _SEEN)
    page = _page(fitted, measured, rows, _VALIDATED.format(rows=rows), estimated=True)
    lead = " ".join(estimate_in_words(fitted, figure))
    figures = estimate_cards(fitted.estimate, as_text(action), fitted.priced)
    return attrs.evolve(page, lead=lead, cards=figures)


def evaluation_page(fitted: Fitted, measured: Measured, source: str, found: Evaluation) -> Page:
    """The report of `evaluate`."""
    summary = measured.summary
    cases = counted(summary.cases, summary.sampling) if summary else ""
    rows = f"the {cases}cases of {source}"
    # The model file keeps no rows, so equal figures are the only sign that these are the same.
    seen = measured.summary == fitted.training and not fitted.was_edited
    caveats = [cap_alert(found.caps), _SEEN * seen, *found.notes]
    sections = certainty.evaluation_sections(found, measured)
    page = _page(fitted, measured, rows, " ".join(filter(None, caveats)), *sections)
    if outcome := measured.outcome:
        interval = span(outcome.cost_low, outcome.cost_high)
        saving, cost, *others = page.cards
        cost = attrs.evolve(cost, label=f"{cost.label} (95% interval {interval})")
        page = attrs.evolve(page, cards=[saving, cost, *others])
    return page


def _page(
    fitted: Fitted,
    measured: Measured,
    rows: str,
    caveat: str,
    *extra: Section,
    estimated: bool = False,
) -> Page:
    shown = attrs.evolve(fitted, training=measured.summary)
    weighting = " ".join(weighting_lines(shown))
    sections = [
        Section("How the rows are weighted", [weighting] if weighting else []),
        *model_sections(shown),
        Section("The cap on errors, as tested at fitting", _certificate(fitted)),
        *extra,
        Section("Where the money goes", list(money.spending(measured))),
        Section("Against deciding every case alike", list(money.baselines(measured))),
        Section("Savings against capacity", list(capacity(fitted, measured.curves, rows))),
        Section("If the costs were different", list(certainty.other_costs(measured))),
        Section("Are the risks right?", list(calibration(fitted, measured.summary, rows))),
        Section("The costs assumed", list(money.assumed(measured.prices))),
        Section("The prices of tests", list(price_list(fitted.costs)) if fitted.priced else []),
        Section("The path that the search took", list(loop_path(fitted))),
        Section("How this was measured", list(_method(fitted, rows, measured, estimated))),
    ]
    if fitted.certificate and not fitted.certificate.met:
        caveat = f"The cap on errors is not certified: {fitted.certificate.status}. {caveat}"
    kind, sheet = "rules" if fitted.rule_set else "model", sheet_of(fitted)
    title = f"Decision {kind}" + (f" for \u201c{fitted.target}\u201d" if fitted.target else "")
    title = sheet.title if sheet else title
    page = Page(title, "", [], sections, caveat, sheet, NOT_CLINICAL * fitted.priced)
    if (result := measured.result) is None:
        return page
    action, split = as_text(result.baseline_action), ""
    bought = measured.outcome if measured.bought and fitted.priced else None
    if bought:
        tests, errors = (total(n, bought.cases) for n in (bought.test_cost, bought.error_cost))
        split = f": {tests} for tests and {errors} for errors"
    if measured.bill:
        rows += f", {terms_in_words(measured.bill, figure)}"
    elif fitted.priced and not bought:
        rows += f", {UNCHARGED}"
    lead = (
        f"On {rows}, following the model costs {total(result.cost, result.cases)} in all{split}. "
        f"The best that can be done without one, always choosing {action}, costs "
        f"{total(result.baseline_cost, result.cases)}."
    )
    labels = "cost per case with the model", "cost per case without it"
    figures = cards(result.cost, result.baseline_cost, result.accuracy, action, *labels)
    figures[2:2] = parts(bought.cost, bought.test_cost) if bought else []
    return attrs.evolve(page, lead=lead, cards=figures)


def sheet_of(fitted: Fitted) -> Sheet | ChartSheet | None:
    """A scorecard or a tree, to print."""
    return chart_sheet(fitted, fitted.chart) if fitted.chart else card_sheet(fitted)


def model_sections(fitted: Fitted, heading: str = "") -> list[Section]:
    """The model itself: its drawing, a table of its rules or lines, or else its own description."""
    if fitted.card:
        return [Section(heading or "The scorecard", list(card_blocks(fitted, fitted.card)))]
    if fitted.rule_set is None:
        return [Section(heading or "The model", [Listing(fitted.description())])]
    if fitted.chart is None:
        return [Section(heading or "The rules", _rule_blocks(fitted))]
    drawn = Section(heading or "The flowchart", list(chart_blocks(fitted.chart)))
    return [drawn, Section("The same tree as rules", _rule_blocks(fitted))]


def _rule_blocks(fitted: Fitted) -> list[Content]:
    rules = fitted.rules()
    rows, named = [], any(rules.names)
    for rule in fitted.printed_rules():
        conditions, conclusion = rule.in_words()
        catch_all = "otherwise" if rule.number > len(rules.rules) > 0 else "any case"
        premise = Clauses(conditions) if conditions else catch_all
        row: list[object] = [str(rule.number), *[rule.name or ""] * named, premise, conclusion]
        if found := rule.figures:
            errors = figure(found.get("errors", math.nan))
            row += [figure(found["cases"]), errors, Bar.of(found["cost"])]
        rows.append(row)
    header = ["Rule", *["Name"] * named, "If", "Then"]
    header += ["Cases", "Errors", "Cost in all"] * bool(fitted.training)
    intro = f"{evidence_in_words(rules)} {gaps_in_words(rules)}"
    intro += f" {RULES_UNCHARGED}" * bool(fitted.priced and fitted.training)
    return [intro, TextTable(header, rows, "<" * named + "<<<>><")]


def _certificate(fitted: Fitted) -> list[str]:
    if fitted.certificate is None:
        return []
    origin = "This was settled when the model was fitted, and holds only for cases like those."
    return [*certainty.paragraphs(str(fitted.certificate), indent=4), origin]


def _method(fitted: Fitted, rows: str, measured: Measured, estimated: bool) -> Iterator[Content]:
    edited = ", and then edited by hand" if fitted.was_edited else ""
    yield f"The model was learned by the policy {fitted.policy}{edited}."
    yield from splitting_lines(fitted)
    if rows:
        yield (
            f"Every figure{' but the expected cost' * estimated} is a count or a sum over {rows}, "
            "at the costs above. The model decided "
            "each case, and its decision was compared with the recorded class. The figures "
            "hold for new cases only as far as those are like these. Any that the model learned "
            "from make it look better than it is."
        )
        if fitted.chart or (fitted.card and fitted.card.calibrated):
            own = "flowchart's shares and risks" if fitted.chart else "scorecard's risks"
            yield f"The {own} are part of the model, and come from the cases that it learned from."
        for action in fitted.actions[len(fitted.classes) :]:
            yield f"Choosing {as_text(action)} counts as neither an error nor the true class."
    if bill := measured.bill:
        yield (
            f"The cases were decided {terms_in_words(bill, figure)}. The model ordered its tests "
            "in turn, and paid the prices above."
            + " The sample is weighted to stand for all the cases."
            * bool(bill.sample)
        )
    if measured.bought and (fitted.card or fitted.rule_set):
        own = "The figures of lines and risks" if fitted.card else "Each rule's own figures"
        yield f"{own} are with every value known; the rest include the buying."
    elif rows and fitted.priced and not measured.bought:
        yield "Every value in the table was taken as known, so no test was charged for."
        yield "For the cost with the tests, run evaluate."
    if fitted.schema.ignored:
        yield f"Columns left out: {', '.join(map(quoted, fitted.schema.ignored))}."
