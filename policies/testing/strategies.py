"""Hypothesis strategies. Their values are small, valid, and shrink towards the plainest."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from evaluators import Costs, Price, Problem
from rulelearn import Bias, Condition, Rule, RuleSet, Vocabulary
from rulelearn.base import Label
from rulelearn.data import Attribute
from rulelearn.rules import EVIDENCE
from rulelearn.search.heuristics import CERTAINTIES, RANKINGS

_VALUES: dict[str, tuple[Any, ...]] = {
    "categorical": ("a", "b", "c"),
    "numeric": (0.0, 1.0, 2.5, -3.0, 10.0),
    "boolean": (False, True),
}
_cents = st.integers(0, 2000).map(lambda cents: cents / 100)


@st.composite
def costs(
    draw: st.DrawFn,
    classes: Sequence[Label] = ("ok", "bad"),
    *,
    tests: Sequence[str] = (),
    extra_action: bool | None = None,
) -> Costs:
    """A Hypothesis strategy for `Costs`: whole error costs, and test prices in cents.

    Parameters
    ----------
    classes
        The classes.
    tests
        The attributes that may get a price. Some share a group discount.
    extra_action
        Whether to add `"review"` at a flat price. None does so sometimes.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None, derandomize=True)
    ... @given(costs(["ok", "bad"], tests=["age"]))
    ... def test(drawn):
    ...     assert all(price.attribute == "age" for price in drawn.tests)
    >>> test()
    """
    errors = {
        (true, predicted): draw(st.integers(1, 100)) if true != predicted else 0
        for true in classes
        for predicted in classes
    }
    if draw(st.booleans()) if extra_action is None else extra_action:
        errors["*", "review"] = draw(st.integers(1, 30))
    prices = [draw(_prices(name)) for name in tests if draw(st.integers(0, 3)) < 3]
    return Costs(errors, tests=prices)


def _prices(name: str) -> st.SearchStrategy[Price]:
    grouped = st.tuples(_cents, _cents).map(lambda two: Price(name, max(two), min(two), "panel"))
    return _cents.map(lambda cost: Price(name, cost)) | grouped


@st.composite
def problems(
    draw: st.DrawFn,
    *,
    max_rows: int = 30,
    max_attributes: int = 4,
    max_classes: int = 3,
    gaps: bool = True,
    weights: bool = True,
    prices: bool = True,
) -> Problem:
    """A Hypothesis strategy for small problems with categorical, numeric and boolean attributes.

    Parameters
    ----------
    max_rows, max_attributes, max_classes
        The greatest size of the table.
    gaps, weights, prices
        Whether a problem may have missing values, row weights and test prices.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None, derandomize=True)
    ... @given(problems(max_rows=10))
    ... def test(problem):
    ...     assert problem.outcome(problem.labels).error_cost == 0
    >>> test()
    """
    rows = draw(st.integers(1, max_rows))

    def column(values: Sequence[Any]) -> list[Any]:
        return draw(st.lists(st.sampled_from(values), min_size=rows, max_size=rows))

    kinds = draw(st.lists(st.sampled_from(list(_VALUES)), min_size=1, max_size=max_attributes))
    types = {f"x{place}": kind for place, kind in enumerate(kinds)}
    gap = (None,) if gaps and draw(st.booleans()) else ()
    X = pd.DataFrame({name: column(_VALUES[kind] + gap) for name, kind in types.items()})
    y = column([f"c{code}" for code in range(max_classes)])
    tests = list(types) if prices and draw(st.booleans()) else []
    counts = column([1, 2, 5]) if weights and draw(st.booleans()) else None
    stated = draw(costs(sorted(set(y)), tests=tests))
    return Problem.of(X, y, stated, sample_weight=counts, types=types)


@st.composite
def rule_sets(
    draw: st.DrawFn, problem: Problem | None = None, *, max_rules: int = 6, max_conditions: int = 3
) -> RuleSet:
    """A Hypothesis strategy for rule sets, with any kind of evidence and some `or missing`.

    Parameters
    ----------
    problem
        The problem whose attributes and actions to use. None draws one.
    max_rules
        The most rules.
    max_conditions
        The most conditions in a rule.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None, derandomize=True)
    ... @given(rule_sets(max_rules=2))
    ... def test(rules):
    ...     assert len(rules.rules) <= 2 and rules.default in rules.actions
    >>> test()
    """
    problem = draw(problems()) if problem is None else problem
    pairs = zip(problem.schema, problem.cases.columns, strict=True)
    terms = [term for attribute, column in pairs for term in _conditions(attribute, column)]
    actions = st.sampled_from(problem.actions)
    rules = []
    if terms:
        premises = st.lists(
            st.sampled_from(terms), min_size=1, max_size=max_conditions, unique=True
        )
        certainties = st.integers(1, 20).map(lambda twentieths: twentieths / 20)
        rules = draw(st.lists(st.builds(Rule, premises, actions, certainties), max_size=max_rules))
    evidence = draw(st.sampled_from(EVIDENCE))
    return RuleSet(rules, draw(actions), problem.actions, evidence, problem.caution)


def _conditions(attribute: Attribute, column: Any) -> list[Condition]:
    values: list[Any] = list(attribute.values)
    if attribute.ordered:
        values = np.unique(column[np.isfinite(column)]).tolist()
        values = list(map(attribute.value_at, values))
    operators = ("<=", ">") if attribute.ordered else ("=", "!=")
    return [
        Condition(attribute.name, op, value, or_missing=flag)
        for flag in (False, True)
        for value in values
        for op in operators
    ]


def biases(*, max_conditions: int = 3, max_beam_width: int = 20) -> st.SearchStrategy[Bias]:
    """A Hypothesis strategy for biases that suit any problem, from loose to strict.

    Parameters
    ----------
    max_conditions
        The greatest `max_conditions`.
    max_beam_width
        The greatest `beam_width`.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None, derandomize=True)
    ... @given(biases(max_conditions=2))
    ... def test(bias):
    ...     assert bias.max_conditions <= 2
    >>> test()
    """
    shares = st.integers(0, 20).map(lambda twentieths: twentieths / 20)
    return st.builds(
        Bias,
        min_positive=shares,
        max_negative=shares.map(lambda share: round(1 - share, 2)),
        min_certainty=shares,
        max_conditions=st.integers(1, max_conditions),
        beam_width=st.integers(1, max_beam_width),
        min_new=st.integers(0, 2),
        certainty=st.sampled_from(list(CERTAINTIES)),
        ranking=st.sampled_from(list(RANKINGS)),
        vocabulary=st.builds(Vocabulary, negation=st.booleans()),
    )
