"""Policies as contenders: the adapter that `evaluators` finds through its entry point."""

from typing import Any

import attrs
import pandas as pd
from sklearn.base import clone

from evaluators import Policy
from evaluators.buying import buy_back
from evaluators.comparison.contenders.protocols import Decisions, TrialTerms
from evaluators.costs.folds import for_folds
from evaluators.weighting import weighted
from policies.constraints.goal import check_weighable
from policies.estimator.classifier import PolicyClassifier
from policies.model.inputs import as_labels
from policies.parameters import configure, has_setting
from policies.registry import resolve
from rulelearn import encode
from rulelearn.base import warn
from rulelearn.io.cells.labels import find_name


@attrs.frozen(eq=False)
class PolicyContender:
    """An unfitted classifier. With `own_seed`, it keeps the `random_state` that it was given.

    It learns under its own costs if it has any, but always pays the comparison's test prices. A
    policy that can plan within a budget, and has none, gets the comparison's.
    """

    classifier: PolicyClassifier
    own_seed: bool = False

    @property
    def name(self) -> str:
        policy = self.classifier.policy
        steering = getattr(getattr(policy, "steer", None), "__name__", "")
        if isinstance(policy, str):
            return policy
        return steering if steering.isidentifier() else type(policy).__name__

    def weighing(self, weight: float) -> "PolicyContender":
        check_weighable(self.classifier)
        check_weighable(own := resolve(self.classifier.policy))
        return self._with(weighted(own, weight))

    def sized(self, size: int) -> "PolicyContender | None":
        own = resolve(self.classifier.policy)
        return self._with(configure(own, {"size": size})) if has_setting(own, "size") else None

    def _with(self, policy: Policy) -> "PolicyContender":
        return attrs.evolve(self, classifier=clone(self.classifier).set_params(policy=policy))

    def fit(self, X: pd.DataFrame, y: pd.Series, terms: TrialTerms) -> PolicyClassifier:
        model = clone(self.classifier)
        ignored = [model.ignore] if isinstance(model.ignore, str) else model.ignore
        model.set_params(
            costs=for_folds(model.costs, terms.schema) if model.costs else terms.costs,
            types={**terms.types, **(model.types or {})},
            ignore=(*terms.ignore, *ignored),
            **terms.weighting,
        )
        if not self.own_seed or model.random_state is None:
            model.set_params(random_state=terms.seed)
        unlimited = getattr(resolve(model.policy), "budget", 0) is None and model.budget is None
        if unlimited and model.costs and model.costs.tests:
            model.set_params(budget=terms.budget)
        _keep_to_splits(model, terms)
        return model.fit(X, y, groups=terms.groups)

    def decide(
        self, model: PolicyClassifier, known: pd.DataFrame, lab: pd.DataFrame, terms: TrialTerms
    ) -> Decisions:
        fitted = model.fitted_
        cases, spent = encode(known, fitted.schema), None
        if terms.hide is None:
            codes = fitted.model.predict(cases)
        else:
            whole, tariff = encode(lab, fitted.schema), fitted.tariff(terms.costs)
            result = buy_back(fitted.model, whole, ~cases.known, tariff, terms.budget, terms.batch)
            codes, spent = result.predictions, result.spent
        predictions = as_labels(fitted.actions, used=codes)
        if fitted.card:
            return Decisions(predictions, spent, len(fitted.card.lines), fitted.size, fitted.size)
        if fitted.rule_set is None:
            return Decisions(predictions, spent)
        rules = fitted.rules().rules
        conditions = sum(len(rule.conditions) for rule in rules)
        return Decisions(predictions, spent, len(rules), conditions, fitted.size)


def _keep_to_splits(model: PolicyClassifier, terms: TrialTerms) -> None:
    """The comparison's group and time columns hold for a classifier. Its own must be the same."""
    for option in ("group_column", "time_column"):
        own, shared = getattr(model, option), getattr(terms, option)
        if own is None:
            model.set_params(**{option: shared})
        elif shared is None or find_name(own, [shared]) is None:
            warn(
                f"its {option} is {own!r}, but the comparison's splits do not go by that; "
                f"give the comparison the same {option}"
            )


def adapt(candidate: Any) -> PolicyContender | None:
    if isinstance(candidate, PolicyClassifier):
        resolve(candidate.policy)
        return PolicyContender(clone(candidate), own_seed=True)
    if isinstance(candidate, str | Policy):
        resolve(candidate)
        return PolicyContender(PolicyClassifier(candidate))
    return None
