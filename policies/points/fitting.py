"""One call of `PointSearch`: find lines on some rows, and write them as a card."""

from typing import Any

import attrs
import numpy as np

from policies.auto.table import Table
from policies.loop.learning import Context, Fit
from policies.points.evidence import Evidence, from_labels, from_teacher, targets_of
from policies.points.gaps import with_scored_gaps
from policies.points.search.candidates import Proposer
from policies.points.search.lines import Lines, LineSearch
from policies.points.search.tolls import Tolls
from policies.points.terms import Terms, terms_of
from policies.points.writing import written
from rulelearn import Scorecard
from rulelearn.base import Floats, Label
from rulelearn.scorecards import Cutoffs

_STAGES = (3, 6, 10, 15, 20, 30, 40, 60, 80, 120, 160, 240, 320)  # the sizes that a card grows by
_LEAST_GAIN = 0.5  # of the mildest mistake: what a condition must save, however low the loss
_LUCK = 1.5  # and the log likelihood that it must gain on a table too small to validate on
_FEW = (5, 1)  # the fewest real rows behind an imitation's line: with two classes, and with more


@attrs.frozen(eq=False)
class Notes:
    """For an imitation, the teacher's out-of-sample probabilities for each row."""

    unseen: Floats | None


@attrs.frozen(eq=False)
class _Path:
    """Lines at each stage, each grown from the last.

    They are kept for later calls, so that the result never depends on the order of calls.
    """

    search: LineSearch
    _stages: list[Lines] = attrs.field(factory=list, init=False)

    def at(self, limit: int, *, polished: bool) -> Lines:
        """`polished` adds a pass at that size, which a growing two-class card can spare."""
        if not self._stages:
            self._stages.append(self.search.start())
        sizes = [size for size in _STAGES if size <= limit]
        for size in sizes[len(self._stages) - 1 :]:
            self._stages.append(self.search.improved(self._stages[-1], size))
        lines = self._stages[len(sizes)]
        if limit not in sizes:
            lines = self.search.improved(lines, limit)
        return self.search.improved(lines, limit) if polished else lines


def fit_card(bias: Any, rng: np.random.Generator, context: Context) -> Fit:
    terms = terms_of(bias, context)
    if terms not in context.cache:
        context.cache[terms] = terms.table.part(context.rows), {}
    table, kept = context.cache[terms]
    imitating = bias.method == "imitation" and table.teachable
    if imitating not in kept:  # a locked line may ask what the bins of a simulated case cannot say
        simulated = not terms.start.locked.lines
        kept[imitating] = (
            from_teacher(table, rng, simulated=simulated) if imitating else from_labels(table)
        )
    evidence, key = kept[imitating], (imitating, bias.thrift)
    if key not in kept:
        kept[key] = _Path(_search(terms, table, evidence, bias.thrift))
    polished = bias.size is not None or context.hidden > 0 or len(table.problem.classes) > 2
    card = written(terms, table, evidence, kept[key].at(bias.limit, polished=polished))
    if bias.or_missing and (context.final or context.hidden):
        card = with_scored_gaps(card, terms, table, evidence, priced=bool(context.hidden))
    if context.final or context.hidden:
        own = table.problem
        card = card.counted(own.cases, own.labels, own.weights, own.case_weights)
    return Fit(card, {"lines": len(card.lines), "signal": evidence.signal}, Notes(evidence.unseen))


def bare_card(bias: Any, context: Context, action: Label) -> Scorecard:
    """Locked lines still get their cut-offs. Without any, every case gets the action."""
    terms = terms_of(bias, context)
    if terms.start.locked.lines:
        bare, rng = attrs.evolve(bias, method="labels", limit=0), np.random.default_rng(0)
        return fit_card(bare, rng, attrs.evolve(context, final=True, cache={})).model
    table, evidence = terms.table, from_labels(terms.table)
    card = written(terms, table, evidence, _search(terms, table, evidence, 0).start())
    fixed = attrs.evolve(card, cutoffs=Cutoffs([], [action]))
    own, flat = (table.problem.outcome(one.predict(table.problem.cases)) for one in (card, fixed))
    return card if terms.own_costs and own.total < flat.total else fixed


def _search(terms: Terms, table: Table, evidence: Evidence, thrift: float) -> LineSearch:
    problem, space, sample = table.problem, table.settings.space, evidence.sample
    targets, money = targets_of(evidence.counts, problem, terms.toward)
    locked, single = terms.start.locked.lines, len(targets.counts) == 1
    fixed = np.ones((1 + len(locked), len(sample.bins)), np.float32)
    for row, line in zip(fixed[1:], locked, strict=True):
        row[:] = line.covers(problem.cases)
    signs = np.array([0, *(np.sign(line.points[0]) * single for line in locked)])
    imitating, lightest = evidence.unseen is not None, float(problem.observed.min())
    few = _FEW[not single] if imitating else 1
    least = max(table.settings.least, few * lightest)
    rising = (terms.toward, int(len(problem.classes) > 1) - terms.toward) if single else (0, 0)
    proposer = Proposer(space, sample, space.needs[list(rising)], least / problem.mass.sum())
    tolls = None
    if sample.billing and thrift:
        names, billing = problem.schema.names, sample.billing
        tests = [np.isin(names, [c.attribute for c in line.conditions]) for line in locked]
        places = np.array([feature.place for feature in space.feature_set.features], dtype=int)
        rate = thrift * billing.hidden * money * problem.mass.sum()
        tolls = Tolls(billing.tariff, places, np.array([np.zeros(len(names), bool), *tests]), rate)
    guesses = tuple(filter(None, (space.box(line.conditions) for line in terms.start.guesses)))
    charge = _LUCK if table.tiny else _LEAST_GAIN * money * table.unit
    return LineSearch(proposer, targets, fixed, signs, least, charge, tolls, rising, guesses)
