"""A scorecard as a model."""

from collections.abc import Iterable
from functools import cached_property

import attrs
import numpy as np

from rulelearn import released
from rulelearn.base import Codes, Floats, InputError, Label, Mask, checks, locate, plain, quoted
from rulelearn.data import Cases
from rulelearn.rules import forecast
from rulelearn.rules.patterns import Patterns, counted_patterns
from rulelearn.scorecards import buying
from rulelearn.scorecards.cells import Cell, counted_cells
from rulelearn.scorecards.line import Line
from rulelearn.scorecards.losses import Losses, least
from rulelearn.scorecards.scoring import CardScoring
from rulelearn.scorecards.totals import Cutoffs, RiskTable


@released.with_later_fields
@attrs.frozen
class Scorecard:
    """Lines of whole points to add up, and what the total means. It is a `Model`.

    With two classes a case has one total, and with more it has one for each class. `cutoffs`
    decide if there are any. Otherwise the action of least expected loss is taken, which is the
    class with the highest total if all errors cost alike. A tie goes to the earlier action.

    Parameters
    ----------
    lines
        The lines. Their order does not matter.
    classes
        The classes. In a policy, pass the problem's `classes`, and likewise its `actions`.
    actions
        The right action for each class, and then any others.
    toward
        With two classes, the one that more points lead to. It defaults to the second.
    cutoffs
        The action for each range of totals. With more than two classes, only a single range, for
        a card that treats all cases alike.
    risks
        With two classes, the chance of `toward` for each total.
    doubling
        With more classes, the points by which a lead doubles the odds of one against another.
    losses
        What each action loses on each class. They also tell what a test is worth.
    cells
        Counts that tell how a test may come out. `counted` fills them in. Without them, a card
        buys for as long as a test could change the action.
    patterns
        Counts of how those outcomes go together, by which probabilities allow for unknown values.
        Fitting fills them in.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import Condition, Line, Scorecard, encode
    >>> from rulelearn.scorecards import Cutoffs
    >>> lines = [Line([Condition("debt", ">", 5)], 4), Line([Condition("age", ">", 40)], -2)]
    >>> card = Scorecard(lines, ["ok", "bad"], ["ok", "bad"], cutoffs=Cutoffs([3], ["ok", "bad"]))
    >>> cases = encode(pd.DataFrame({"debt": [9, 9], "age": [30, 50]}))
    >>> card.totals(cases).tolist(), card.predict(cases).tolist()
    ([[4], [2]], [1, 0])
    """

    lines: tuple[Line, ...] = attrs.field(converter=checks.as_tuple)
    classes: tuple[Label, ...] = attrs.field(converter=checks.as_tuple)
    actions: tuple[Label, ...] = attrs.field(converter=checks.as_tuple)
    toward: Label | None = attrs.field(default=None, converter=plain, kw_only=True)
    cutoffs: Cutoffs | None = attrs.field(default=None, kw_only=True)
    risks: RiskTable | None = attrs.field(default=None, kw_only=True)
    doubling: float | None = attrs.field(
        default=None,
        validator=checks.such_that(lambda points: points > 0, "above 0", optional=True),
        kw_only=True,
    )
    losses: Losses | None = attrs.field(default=None, kw_only=True)
    cells: tuple[Cell, ...] = attrs.field(
        default=(), converter=checks.as_tuple, repr=False, eq=False, kw_only=True
    )
    patterns: Patterns | None = attrs.field(
        default=None, repr=False, eq=False, kw_only=True, metadata=released.OPTIONAL
    )

    def __attrs_post_init__(self) -> None:
        if not self.by_class:
            toward = self.classes[-1] if self.toward is None else self.toward
            place = locate(toward, self.classes, f"{toward!r} is no class")
            object.__setattr__(self, "toward", self.classes[place])
        if cutoffs := self.cutoffs:
            places = (
                locate(a, self.actions, f"{a!r} is no class or action") for a in cutoffs.actions
            )
            spelled = Cutoffs(cutoffs.starts, [self.actions[place] for place in places])
            object.__setattr__(self, "cutoffs", spelled)
        if fault := self._fault():
            raise InputError(fault)

    def _fault(self) -> str | None:
        count, names = len(self.classes), [line.name for line in self.lines if line.name]
        for line in self.lines:
            if len(line.points) != self.width:
                wanted = f"points for each of {count} classes" if self.by_class else "one number"
                return f"`{line}` needs {wanted}"
        if len(set(names)) < len(names):
            return f"two lines have the name {max(names, key=names.count)!r}; rename one"
        ranged = self.risks or (self.cutoffs and self.cutoffs.starts)
        if self.by_class and (ranged or self.toward is not None):
            return f"with {count} classes, each has its own total, so no one total has a meaning"
        if self.doubling and not self.by_class:
            return "with two classes, the risks come from a table, not from doubling odds"
        if self.losses and np.shape(self.losses.fixed) != (count, len(self.actions)):
            return "a scorecard's losses must be classes by actions"
        if not (self.cutoffs or self.highest_wins or (self.losses and self.calibrated)):
            return "a scorecard needs cut-offs, or else risks and the losses to weigh them by"
        for cell in self.cells:
            known = set(cell.fails) <= set(range(len(self.lines)))
            if not known or len(cell.counts) != count or min(cell.counts) < 0:
                return f"the counts of {cell.attribute!r} do not fit the scorecard"
        return None

    def __str__(self) -> str:
        if self.by_class:
            first = f"Points for {', '.join(map(quoted, self.classes))}, in that order."
        else:
            first = f"More points lead to {quoted(self.toward)}."  # type: ignore[arg-type]
        last = "The highest total wins." if self.highest_wins else "The least expected cost wins."
        return "\n".join([first, *map(str, self.lines), str(self.cutoffs or last)])

    @property
    def by_class(self) -> bool:
        """Whether each class has a column of points, as it does with more than two."""
        return len(self.classes) > 2

    @property
    def width(self) -> int:
        """The number of columns of points."""
        return len(self.classes) if self.by_class else 1

    @property
    def highest_wins(self) -> bool:
        """Whether the class with the highest total is the action."""
        return self.by_class and not self.cutoffs and (self.losses is None or self.losses.flat)

    @property
    def calibrated(self) -> bool:
        """Whether it has probabilities."""
        return bool(self.risks or self.doubling)

    @property
    def amounts(self) -> tuple[str, ...]:
        """The columns whose amounts have a say in the action, through per-row costs."""
        return self.losses.columns if self.losses and not self.cutoffs else ()

    @property
    def size(self) -> int:
        """The conditions in all. A set is one and an interval two; `or missing` adds none."""
        return sum(len(line.conditions) for line in self.lines)

    @cached_property
    def points(self) -> Codes:
        """Lines by columns of points."""
        return np.array([line.points for line in self.lines], dtype=int).reshape(-1, self.width)

    def with_lines(self, lines: Iterable[Line]) -> "Scorecard":
        """A copy with other lines, and without `cells` or `patterns`.

        Parameters
        ----------
        lines
            The new lines.
        """
        return attrs.evolve(self, lines=tuple(lines), cells=(), patterns=None)

    def counted(
        self,
        cases: Cases,
        labels: Codes,
        weights: Floats | None = None,
        case_weights: Floats | None = None,
    ) -> "Scorecard":
        """A copy with `cells` counted on labelled cases. `predict` does not change.

        Parameters
        ----------
        cases
            The encoded cases.
        labels
            Each case's position in `classes`.
        weights
            Each case's weight.
        case_weights
            What one observed case of each class weighs, if that is not 1.
        """
        units = np.ones(len(self.classes)) if case_weights is None else case_weights
        cells = counted_cells(self.lines, cases, labels, weights, units)
        return attrs.evolve(self, cells=cells)

    def with_patterns(
        self, cases: Cases, labels: Codes, weights: Floats | None = None
    ) -> "Scorecard":
        """A copy with `patterns` counted on labelled cases. Only its probabilities change.

        Parameters
        ----------
        cases
            The encoded cases.
        labels
            Each case's class, as a position.
        weights
            Each case's weight.
        """
        patterns = counted_patterns(self.lines, cases, labels, weights, self.predict(cases))
        return attrs.evolve(self, patterns=patterns)

    def holds(self, cases: Cases) -> Mask:
        """Cases by lines: whether the line holds.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        holds = [line.covers(cases) for line in self.lines]
        return np.array(holds, dtype=bool).reshape(len(self.lines), len(cases)).T

    def totals(self, cases: Cases) -> Codes:
        """Cases by columns: the sum of the points of the lines that hold.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        return (self.holds(cases) @ self.points.astype(float)).astype(int)

    def chances(self, totals: Codes) -> Floats:
        """Rows by classes: the probabilities that some totals stand for.

        Parameters
        ----------
        totals
            Rows by columns, as `totals` gives.
        """
        if self.doubling:
            odds = 2.0 ** ((totals - totals.max(axis=1, keepdims=True)) / self.doubling)
            return odds / odds.sum(axis=1, keepdims=True)
        if self.risks is None:
            raise InputError(
                "this scorecard has no risks yet; measure them on labelled cases, "
                "with with_rules(card, X, y)"
            )
        risk = self.risks.at(totals[:, 0])[:, None]
        return np.where([label == self.toward for label in self.classes], risk, 1 - risk)

    def decide(self, totals: Codes, amounts: Floats | None = None) -> Codes:
        """The action for each row of totals, as a position in `actions`.

        Parameters
        ----------
        totals
            Rows by columns, as `totals` gives.
        amounts
            Rows by `amounts`, for per-row costs. It defaults to the typical ones.
        """
        if self.cutoffs:
            codes = np.array(list(map(self.actions.index, self.cutoffs.actions)))
            return codes[self.cutoffs.places(totals[:, 0])]
        if self.losses is None or self.highest_wins:
            return totals.argmax(axis=1)
        return least(self.losses.expected(self.chances(totals), amounts))

    def predict(self, cases: Cases) -> Codes:
        """Each case's action, as a position in `actions`.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        amounts = self.losses.amounts(cases) if self.losses and self.amounts else None
        return self.decide(self.totals(cases), amounts)

    def proba(self, cases: Cases) -> Floats:
        """Cases by classes: the probabilities that their totals stand for.

        If a gap leaves the total open, the `patterns` weigh the possibilities.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        return forecast.with_gaps(CardScoring(self), self.chances(self.totals(cases)), cases)

    def forecast_tests(self, case: Cases, unknown: Mask) -> forecast.Forecast:
        """One case's class probabilities, and how the tests that it lacks may come out.

        Parameters
        ----------
        case
            One encoded case.
        unknown
            One row by attributes: gaps that only stand for a test not yet run.
        """
        return forecast.forecast(CardScoring(self), self.chances(self.totals(case)), case, unknown)

    def request(self, cases: Cases, offer: buying.Selling) -> Mask:
        """Ask for tests while some could change the action, and are expected to pay for that.

        Parameters
        ----------
        cases
            The encoded cases.
        offer
            The `Offer` of tests for those cases.
        """
        return buying.request(self, cases, offer)

    def savings(self, cases: Cases, offer: buying.Selling) -> Floats:
        """Cases by attributes: what each test alone is expected to save; NaN without `cells`.

        Parameters
        ----------
        cases
            The encoded cases.
        offer
            The `Offer` of tests for those cases.
        """
        return buying.savings(self, cases, offer)

    def could_change(self, cases: Cases, unknown: Mask) -> Mask:
        """For each case, whether some values that it lacks might yet change its action.

        Parameters
        ----------
        cases
            The encoded cases.
        unknown
            Cases by attributes: the gaps that could be filled.
        """
        return buying.could_change(self, cases, unknown)
