"""How a model did on some rows: the figures that its file keeps."""

import attrs
import numpy as np

from evaluators import Model, Problem
from evaluators.protocols import is_editable, rules_of, with_patterns
from evaluators.sampled import smoothing
from policies.model.billing import Bill
from policies.model.results import ResultCounts, counted_results
from rulelearn import RuleSet, Scorecard, released
from rulelearn.base import Floats, Label
from rulelearn.data import Sampling
from rulelearn.notation.cards.printer import range_starts

_GROUPS = 10  # at most, in a calibration plot


@attrs.frozen
class RuleFigures:
    """On some rows: the cases that a rule covers, those it decides, and their errors and cost."""

    covers: float
    decides: float
    errors: float
    cost: float


@attrs.frozen
class RiskGroup:
    """Cases of like probability: their weight, its mean, and the share that had the class."""

    cases: float
    predicted: float
    observed: float


@attrs.frozen
class CardFigures:
    """A scorecard on some rows.

    `covers` has the cases that each line holds for, and `ranges` those in each row of the risk
    table. `confusion` is classes by actions. `calibration` is of the class that more points lead
    to, or of every class against the rest if each has a total. It is empty without probabilities.
    """

    covers: tuple[float, ...]
    ranges: tuple[float, ...]
    confusion: tuple[tuple[float, ...], ...]
    calibration: tuple[RiskGroup, ...]


@released.with_later_fields
@attrs.frozen
class Summary:
    """How a model did on some rows, with all their values known. Costs are per case.

    With prices, the `bill` has what the same rows cost when their values must be bought.
    With weights or a prevalence, `sampling` records them, and every count is a sum of weights.
    """

    cases: float
    accuracy: float
    cost: float
    baseline_action: Label
    baseline_cost: float
    rules: tuple[RuleFigures, ...] = ()
    card: CardFigures | None = attrs.field(default=None, metadata=released.OPTIONAL)
    results: tuple[ResultCounts, ...] = attrs.field(
        default=(), repr=False, metadata=released.OPTIONAL
    )
    bill: Bill | None = attrs.field(default=None, eq=False, metadata=released.OPTIONAL)
    sampling: Sampling | None = attrs.field(default=None, eq=False, metadata=released.OPTIONAL)


def summarise(model: Model, problem: Problem) -> tuple[Model, Summary]:
    """The model, with what its probabilities need counted on these rows, and how it does there."""
    figures: tuple[RuleFigures, ...] = ()
    if rules := rules_of(model):
        deciders = rules.decide(problem.cases)
        predictions, counts = rules.verdicts[deciders], problem.tally(deciders, len(rules.verdicts))
        figures = _rule_figures(rules, deciders, counts, problem)
        model = model.with_counts(counts) if is_editable(model) else model
        if isinstance(model, RuleSet):
            model = attrs.evolve(model, smoothing=smoothing(problem, model.size))
    else:
        predictions = model.predict(problem.cases)
    outcome = problem.outcome(predictions)
    card = (
        _card_figures(model, problem, outcome.confusion) if isinstance(model, Scorecard) else None
    )
    baseline = outcome.baseline_action, outcome.baseline_cost
    summary = Summary(outcome.cases, outcome.accuracy, outcome.cost, *baseline, figures, card)
    return with_patterns(model, problem), attrs.evolve(
        summary, results=counted_results(model, problem), sampling=problem.sampling
    )


def _rule_figures(
    rules: RuleSet, deciders: np.ndarray, counts: Floats, problem: Problem
) -> tuple[RuleFigures, ...]:
    decides, size = counts.sum(axis=1), len(rules.verdicts)
    right = (counts * np.eye(len(problem.actions), len(problem.classes))[rules.verdicts]).sum(1)
    cost = (counts * problem.costs.fixed.T[rules.verdicts]).sum(axis=1)
    for rates, amount in zip(problem.costs.rates, problem.amounts.T, strict=True):
        cost += (problem.tally(deciders, size, amount) * rates.T[rules.verdicts]).sum(axis=1)
    covers = [problem.weigh(rule.covers(problem.cases)) for rule in rules.rules]
    columns = np.column_stack([[*covers, decides.sum()], decides, decides - right, cost])
    return tuple(RuleFigures(*row) for row in columns.tolist())


def _card_figures(card: Scorecard, problem: Problem, confusion: Floats) -> CardFigures:
    totals, starts = card.totals(problem.cases), range_starts(card)
    places = np.searchsorted(starts, totals[:, 0], side="right")
    ranges = [] if card.by_class else problem.tally(places, len(starts) + 1).sum(axis=1).tolist()
    return CardFigures(
        covers=tuple(problem.weigh(line.covers(problem.cases)) for line in card.lines),
        ranges=tuple(ranges),
        confusion=tuple(map(tuple, confusion.tolist())),
        calibration=_calibration(card, card.chances(totals), problem) if card.calibrated else (),
    )


def _calibration(card: Scorecard, proba: Floats, problem: Problem) -> tuple[RiskGroup, ...]:
    """Groups of about equal weight. Pooled classes are mostly near 0, so they get equal widths."""
    shown = np.flatnonzero([card.by_class or label == card.toward for label in card.classes])
    risks, hits = proba[:, shown].ravel(), (problem.labels[:, None] == shown).ravel()
    weights, position = np.repeat(problem.mass, len(shown)), risks
    if not card.by_class:
        kinds = np.unique(risks, return_inverse=True)[1]
        mass = np.bincount(kinds, weights)
        position = ((mass.cumsum() - mass / 2) / mass.sum())[kinds]
    groups = np.minimum(position * _GROUPS, _GROUPS - 1).astype(int)
    sums = np.column_stack([np.bincount(groups, weights * one) for one in (1, risks, hits)])
    return tuple(RiskGroup(n, risk / n, seen / n) for n, risk, seen in sums.tolist() if n)
