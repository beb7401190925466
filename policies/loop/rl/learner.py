"""Provost's RL as a loop's learner: search, merge, choose a default and prune."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators import Problem
from evaluators.protocols import rules_of
from evaluators.scores import beats
from policies.loop.learning import Context, Fit
from policies.loop.revisions import defaults
from policies.loop.revisions.pessimism import Pessimist
from policies.loop.revisions.pruning import PRUNINGS, thrifty
from policies.loop.revisions.workbench import Workbench
from policies.loop.rl import prices
from policies.loop.rl.limits import certainty_limits, handicaps
from policies.loop.rl.rarity import finest_tail, sure_rules
from policies.loop.rl.spares import spares_for, with_spares
from policies.parameters import describe
from rulelearn import Bias, InputError, Rule, RuleSet
from rulelearn.base.calling import call
from rulelearn.rules import by_certainty
from rulelearn.search import Coverage, search
from rulelearn.search.heuristics import shifted

_PESSIMISM = 0.3
_CHEAPER = 0.7  # of the dearest test in use: the ceiling on prices for the next search


@attrs.frozen
class RuleSearch:
    """Provost's RL, the default learner of a `Loop`. Its bias is a `Bias`.

    It finds the rules that meet the bias, merges them with those held, chooses a default and
    prunes. With prices, it also prunes the tests that do not pay, searches again without the
    dearest, and keeps the set that scores best with its bill.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Loop, PolicyClassifier, RuleSearch
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> PolicyClassifier(Loop(learner=RuleSearch())).fit(X, y).history_["found"].tolist()
    [2]
    """

    by_name: ClassVar = True  # so the loop may reorder the attributes

    def prepare(self, bias: Bias, context: Context) -> Bias:
        """The bias with `pessimism` and `spares` filled in. The loop calls it on each new bias.

        Parameters
        ----------
        bias
            A bias, whose other open choices the loop has made.
        context
            The loop's `Context`.
        """
        if bias.pruning != "pessimistic":
            return bias
        return attrs.evolve(
            bias,
            pessimism=_PESSIMISM if bias.pessimism is None else bias.pessimism,
            spares=spares_for(context.stakes.problem) if bias.spares is None else bias.spares,
        )

    def __call__(
        self, problem: Problem, bias: Bias, held: Any, rng: np.random.Generator, context: Context
    ) -> Fit:
        if bias.vocabulary.missing and problem.tariff.for_sale.any():
            raise InputError("`is missing` conditions cannot be used when gaps are for sale")
        coverage, bench = _rows(problem, context)
        limits = certainty_limits(bias, problem.totals, context.stakes.problem)
        before = known.rules if (known := held and rules_of(held)) else context.start
        own = attrs.evolve(bias, min_certainty=limits)
        ceiling, results = prices.worth(context), []
        while True:
            within = prices.within(own, problem, ceiling)
            results.append(_learned(within, before, coverage, bench, rng))
            dearest = prices.dearest(results[-1][0].rules, problem)
            if not (dearest and context.hidden and context.stakes.tests) or bias.pruning == "none":
                break
            if dearest >= ceiling and len(results) > 1:  # a pruning function put the test back
                break
            ceiling = _CHEAPER * min(ceiling, dearest)
            before = tuple(rule for rule in before if prices.dearest([rule], problem) < ceiling)
        rules, found = results[0]
        for other in results[1:]:
            if beats(bench.score(other[0]), bench.score(rules)):
                rules, found = other
        shown = ", ".join(f"{label} {limit:.3g}" for label, limit in limits.items())
        return Fit(rules, {"found": found, "class_certainty": shown})


def _learned(
    bias: Bias,
    before: Sequence[Rule],
    coverage: Coverage,
    bench: Workbench,
    rng: np.random.Generator,
) -> tuple[RuleSet, int]:
    """The pruned rules, and the number found. A held rule that the bias would not accept stays in
    the running, but does not keep the search from covering its cases better.
    """
    problem = bench.stakes.problem
    least = dict(bias.min_certainty)  # type: ignore[arg-type]
    sure = [r for r in before if r.locked or not beats(least.get(r.action, 0), r.certainty)]
    found = sure_rules(coverage, bias, sure, problem)
    found += search(coverage, bias, [*sure, *found], prices=problem.expected_prices().mean.prices)
    union, evidence = _ordered([*before, *found], problem), bias.evidence or "first-match"
    merged = RuleSet(union, problem.actions[0], problem.actions, evidence, problem.caution)
    rules = _pruned(merged, bias, bench, rng)
    if bias.spares and bias.pruning == "pessimistic":
        rules = with_spares(rules, bias, coverage, bench)
    return rules, len(found)


def _rows(problem: Problem, context: Context) -> tuple[Coverage, Workbench]:
    """The rows to search and those to prune on, as bitsets that every round reuses."""
    if "bitsets" not in context.cache:
        coverage, apart = problem.coverage(), context.pruning_rows
        coverage.tail = finest_tail(context.stakes.problem)
        coverage.case_weights = problem.case_weights
        judged = (
            (problem, coverage) if apart is None else (context.whole, context.whole.coverage(apart))
        )
        context.cache["bitsets"] = coverage, Workbench(*judged, context.score, context.hidden)
    return context.cache["bitsets"]


def _ordered(rules: Sequence[Rule], stakes: Problem) -> list[Rule]:
    """From the most certain, after each class's handicap."""
    factors = dict(zip(stakes.actions, handicaps(stakes), strict=False))

    def doubt(rule: Rule) -> float:
        return -np.inf if rule.locked else -shifted(rule.certainty, 1 / factors.get(rule.action, 1))

    return sorted(by_certainty(rules, stakes.actions), key=doubt)


def _pruned(rules: RuleSet, bias: Bias, bench: Workbench, rng: np.random.Generator) -> RuleSet:
    choice = defaults.choice("best" if bias.default is None else bias.default)
    choose = partial(call, choice, rng=rng)

    def completed(rules: RuleSet) -> RuleSet:
        return _revised(choose(rules, bench), "default")

    if callable(bias.pruning):
        return _revised(call(bias.pruning, completed(rules), bench, rng=rng), "pruning")
    rules = completed(rules)
    if bias.pruning != "pessimistic":
        rules = PRUNINGS[bias.pruning or "none"](rules, bench)
    elif not bench.stakes.unit:
        rules = PRUNINGS["non-redundant"](rules, bench)
    else:
        options = [rules.default]
        if bias.default in (None, "best"):
            options += [completed(rules.with_rules([])).default, rules.actions[0]]
        rules = completed(Pessimist(bench, bias.pessimism or 0.0).pruned(rules, options))
    return thrifty(rules, bench, completed) if bench.hidden and bias.pruning != "none" else rules


def _revised(rules: Any, part: str) -> RuleSet:
    if not isinstance(rules, RuleSet):
        remedy = "with_default(action)" if part == "default" else "with_rules(kept)"
        raise InputError(
            f"a {part} function must return a RuleSet, as rules.{remedy}, not {describe(rules)}"
        )
    return rules
