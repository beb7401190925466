"""A naive Bayes classifier from stated probabilities, with no training rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evaluators import Costs, Learned
from evaluators.costs import CostMatrix
from policies.estimator.classifier import PolicyClassifier
from policies.model.fitted import Fitted
from policies.registry import POLICIES
from policies.testcost.bayes.naive import NaiveBayes
from policies.testcost.bayes.policy import Bayes
from rulelearn.base import Floats, InputError, Label, as_text, checks, listing, plain, suggest
from rulelearn.data import BOOLEANS, Attribute, Schema, factorize_labels

_ROUNDING = 0.02  # how far from 1 the chances in a printed table may add up

_REASON = "its probabilities were given"


def bayes_from_tables(
    priors: Mapping[Any, float],
    likelihoods: Mapping[str, Mapping[Any, Any]],
    costs: Costs | None = None,
    *,
    cuts: Mapping[str, Sequence[float]] | None = None,
    policy: str = "cs-bayes",
) -> PolicyClassifier:
    """A fitted naive Bayes classifier from stated probabilities, with no training rows.

    Parameters
    ----------
    priors
        `{class: chance}`.
    likelihoods
        `{attribute: {class: {value: chance}}}`. For a numeric attribute, give each class a list of
        its intervals' chances.
    costs
        The error costs and test prices. Without them, every error costs 1.
    cuts
        For each numeric attribute, the rising thresholds between its intervals.
    policy
        `"cs-bayes"`, `"lazy-bayes"` or `"exacting-bayes"`: which tests it buys.

    Examples
    --------
    >>> rash = {"ill": {"yes": 0.9, "no": 0.1}, "well": {"yes": 0.2, "no": 0.8}}
    >>> model = bayes_from_tables({"ill": 0.4, "well": 0.6}, {"rash": rash})
    >>> model.predict_proba([["yes"]]).round(2).tolist()
    [[0.75, 0.25]]
    """
    learners = {name: each for name, each in POLICIES.items() if isinstance(each, Bayes)}
    if policy not in learners:
        raise InputError(f"{policy!r} is no naive Bayes policy; {suggest(policy, learners)}")
    priors = _mapping(priors, "priors", "{class: chance}")
    likelihoods = _mapping(likelihoods, "likelihoods", "{attribute: {class: {value: chance}}}")
    cuts = _mapping(cuts, "cuts", "{attribute: [cut, ...]}") if cuts else {}
    for name in cuts.keys() - likelihoods.keys():
        raise InputError(f"cuts are given for {name!r}, no attribute; {suggest(name, likelihoods)}")
    shares = _chances(list(priors.values()), "the priors")
    order = np.argsort(-shares, kind="stable")
    labels = factorize_labels(list(priors), len(priors))[1]
    classes = tuple(labels[place] for place in order)
    edges = [_edges(name, cuts[name]) if name in cuts else None for name in likelihoods]
    parts = [
        _attribute(str(name), table, classes, points)
        for (name, table), points in zip(likelihoods.items(), edges, strict=True)
    ]
    matrix = CostMatrix.of(costs, classes)
    if matrix.columns:
        raise InputError(f"naive Bayes cannot honour costs per {matrix.columns[0]!r}; fix them")
    attributes, tables = zip(*parts, strict=True)
    edges = [points or () for points in edges]
    model = NaiveBayes(shares[order].tolist(), edges, tables, matrix.fixed, learners[policy].buy)
    schema = Schema(attributes)
    fitted = Fitted.of(policy, schema, matrix, costs, Learned(model, reason=_REASON))
    fitted.tariff()  # refuses a price for an unknown attribute
    return PolicyClassifier(policy, costs)._adopt(fitted)


def _attribute(
    name: str, given: Any, classes: Sequence[Label], cuts: tuple[float, ...] | None
) -> tuple[Attribute, Floats]:
    """The attribute and its bins-by-classes table. A value that a class leaves out has chance 0."""
    table = _mapping(given, f"the likelihoods of {name!r}", "{class: {value: chance}}")
    if set(table) != set(classes):
        raise InputError(
            f"the likelihoods of {name!r} are for {listing(table)}; "
            f"give them for each class: {listing(classes)}"
        )
    rows = {f"the likelihoods of {name!r} in class {label!r}": table[label] for label in classes}
    if cuts is None:
        named = {
            where: {as_text(k): v for k, v in _mapping(row, where, "{value: chance}").items()}
            for where, row in rows.items()
        }
        values = tuple(sorted({value for row in named.values() for value in row}))
        attribute = Attribute(name, "boolean" if values == BOOLEANS else "categorical", values)
        rows = {where: [row.get(value, 0) for value in values] for where, row in named.items()}
    else:
        attribute = Attribute(name, "numeric")
        for where, row in rows.items():
            if np.shape(row) != (len(cuts) + 1,):
                raise InputError(f"{where} must list {len(cuts) + 1} chances, one per interval")
    return attribute, np.column_stack([_chances(row, where) for where, row in rows.items()])


def _edges(name: str, cuts: Any) -> tuple[float, ...]:
    if np.ndim(cuts) != 1 or not all(map(checks.is_number, cuts)) or (np.diff(cuts) <= 0).any():
        raise InputError(f"the cuts of {name!r} must be a list of rising numbers, not {cuts!r}")
    return tuple(map(float, cuts))


def _mapping(given: Any, where: str, shape: str) -> dict[Any, Any]:
    if not hasattr(given, "items") or not len(given):
        raise InputError(f"{where} must be given as {shape}, not {given!r}")
    return {plain(key): value for key, value in given.items()}


def _chances(given: Sequence[Any], where: str) -> Floats:
    for chance in given:
        if not (checks.is_number(chance) and 0 <= chance <= 1):
            raise InputError(f"{where} must be fractions from 0 to 1, not {plain(chance)!r}")
    chances = np.array(given, dtype=float)
    if abs(chances.sum() - 1) > _ROUNDING:
        raise InputError(f"{where} add up to {chances.sum():g}; they must add up to 1")
    return chances / chances.sum()
