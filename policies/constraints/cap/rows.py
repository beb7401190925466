"""The rows that a cap's candidates are made from or tested on, and how a model decides them."""

from functools import cached_property

import attrs
import numpy as np

from evaluators import Model, Problem
from evaluators.bounds import CapTerms
from evaluators.buying import buy_back, hidden_mask
from evaluators.buying.driver import Consulted
from evaluators.outcome import cheapest, regrets
from evaluators.splits import thinned
from policies.constraints.cap.margins import Margins
from rulelearn import Cases, RuleSet
from rulelearn.base import Codes, Floats, Label, Mask

# A model, the surcharge that it was made under, and the errors to expect beyond those on the rows.
Variant = tuple[Model, float, float]

# A surcharge of 1 makes errors at the capped rate cost as much as giving up on rules would.
RELABELLED_SURCHARGES = (0.0, *np.geomspace(2.0**-9, 2.0**9, 37))
UNSEEN_ERRORS = 0.3  # expected of each condition, beyond those on the rows that it was fitted to
UNSEEN_IF_RELABELLED = 1.5  # more, as relabelling keeps the rules that were luckiest on them
_SAMPLED_ERRORS = 10  # that a sample has room for under its tightest cap


@attrs.frozen(eq=False)
class Caps:
    """Caps in a problem's codes: each one's true class, action and rate."""

    true: Codes
    predicted: Codes
    rates: Floats
    of_all: bool

    def cases(self, problem: Problem) -> Floats:
        """Each cap's denominator, as a weight."""
        return np.where(self.of_all, problem.totals.sum(), problem.totals[self.true])

    def safe_action(self, problem: Problem) -> int | None:
        """The cheapest constant action that no cap names."""
        free = np.setdiff1d(np.arange(len(problem.actions)), self.predicted)
        constants = problem.mass @ problem.costs.losses(problem.labels, problem.amounts)
        return int(free[cheapest(constants[free])]) if len(free) else None

    def safe_rules(self, problem: Problem) -> RuleSet | None:
        safe = self.safe_action(problem)
        return None if safe is None else RuleSet([], problem.actions[safe], problem.actions)


@attrs.frozen(eq=False)
class CapRows:
    """Labelled rows with their caps. With prices, every model meets the same `hidden` values."""

    problem: Problem
    caps: Caps
    hidden: Mask | None = None
    budget: float | None = None

    @classmethod
    def of(
        cls, problem: Problem, caps: Caps, terms: CapTerms | None, rng: np.random.Generator
    ) -> "CapRows":
        if terms is None:
            return cls(problem, caps)
        hidden = hidden_mask(len(problem), problem.tariff.for_sale, terms.hidden, rng)
        return cls(problem, caps, hidden, terms.budget)

    def decided(self, model: Model) -> Consulted:
        """Each row's action and bill: from the whole consultation, if tests have prices."""
        cases = self.problem.cases
        if self.hidden is not None:
            return buy_back(model, cases, self.hidden, self.problem.tariff, self.budget)
        rounds = np.zeros((len(cases), 0), dtype=np.intp)
        return Consulted(model.predict(cases), rounds, np.zeros(len(cases)))

    def seen(self, result: Consulted) -> Cases:
        """The cases as a model knew them when it decided."""
        cases = self.problem.cases
        return cases if self.hidden is None else cases.hide(self.hidden & (result.rounds == 0))

    def errors(self, result: Consulted) -> Floats:
        """The weight of each capped error."""
        confusion = self.problem.outcome(result.predictions).confusion
        return confusion[self.caps.true, self.caps.predicted]

    def losses(self, groups: Codes, size: int) -> tuple[Floats, Floats]:
        """Groups by actions: the regret of taking each, and its surcharge.

        Each group counts one imagined average case, so that a small one is never quite safe.
        """
        counts = self.problem.tally(groups, size) + self.problem.totals / len(self.problem)
        lost = np.column_stack([np.bincount(groups, r, size) for r in self.regrets.T])
        return lost + self.regrets.mean(axis=0), counts @ self.surcharge

    @cached_property
    def affordable(self) -> Problem:
        """The rows without the values that no case can come by, as the budget is too small."""
        problem, tariff = self.problem, self.problem.tariff
        if self.hidden is None or self.budget is None:
            return problem
        least = [tariff.span(test, discounted=True)[0] for test in range(len(problem.schema))]
        beyond = self.hidden.all(axis=0) & np.greater(least, self.budget * (1 + 1e-9))
        return attrs.evolve(problem, cases=problem.cases.hide(self.hidden & beyond))

    @cached_property
    def sample(self) -> "CapRows":
        """Fewer rows with weights, to order models that are slow to consult."""
        numbered = attrs.evolve(self.problem, positions=np.arange(len(self.problem)))
        most = int(len(numbered.classes) * _SAMPLED_ERRORS / self.caps.rates.min())
        kept = thinned(numbered, most, np.random.default_rng(0))
        hidden = None if self.hidden is None else self.hidden[kept.positions]
        return attrs.evolve(self, problem=kept, hidden=hidden)

    @cached_property
    def regrets(self) -> Floats:
        """Rows by actions: the cost beyond each row's best action, times its weight."""
        rows = self.problem
        return regrets(rows.costs.losses(rows.labels, rows.amounts)) * rows.mass[:, None]

    @cached_property
    def margins(self) -> Margins:
        return Margins(self.problem.cases)

    @cached_property
    def dangerous(self) -> list[Label]:
        """The actions that a cap names."""
        return [self.problem.actions[code] for code in self.caps.predicted]

    @cached_property
    def stake(self) -> float:
        """What rules could save over the safe constant, or without one, over the worst."""
        constants, safe = self.regrets.sum(axis=0), self.caps.safe_action(self.problem)
        return float((0 if safe is None else constants[safe]) or constants.max() or 1)

    @cached_property
    def allowed(self) -> Floats:
        """Each cap as a weight of errors."""
        return self.caps.rates * np.maximum(self.caps.cases(self.problem), self.one_error)

    @property
    def one_error(self) -> Floats:
        """What one case of each capped error weighs."""
        return self.problem.case_weights[self.caps.true]

    @cached_property
    def surcharge(self) -> Floats:
        """Classes by actions: what a surcharge of 1 adds to the costs."""
        charges = np.zeros(self.problem.matrix.shape)
        charges[self.caps.true, self.caps.predicted] = self.stake / self.allowed
        return charges
