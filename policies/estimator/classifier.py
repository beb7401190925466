"""The one scikit-learn adapter: any policy as a classifier."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from evaluators import Costs, Model, Outcome, Policy, Problem
from evaluators.bounds import Certificate
from evaluators.buying import Buying, consult, measure_buying
from evaluators.protocols import is_editable
from policies.constraints.cap import with_caps
from policies.estimator import training
from policies.model import display, editing, storage
from policies.model.consultation import Consultation
from policies.model.fitted import Fitted
from policies.model.inputs import aligned, as_cases, as_labels, lab_cases, labelled
from policies.parameters import configure, settings
from policies.registry import POLICIES, resolve
from rulelearn import InputError, RuleSet, encode
from rulelearn.base import Array, Floats, Label, StrPath, suggest
from rulelearn.notation.exports import exporter


class PolicyClassifier(ClassifierMixin, BaseEstimator):
    """Learn a decision procedure with a policy, given by name or as an object.

    Without `costs`, every error costs 1. `types` sets a column's kind, and `ignore` leaves
    columns out. A policy's own settings are nested parameters: `policy__bias__beam_width`.
    `max_rate` caps errors, {(true, predicted): rate}, at a `confidence`; a rate is a share of the
    true "class" or of "all" cases, as `rate_of` says. `certificate_` tells whether that was met.

    >>> X, y = pd.DataFrame({"x": list("ab") * 10}), ["ok", "bad"] * 10
    >>> PolicyClassifier("hill-climb").fit(X, y).predict(X[:2]).tolist()
    ['ok', 'bad']
    """

    def __init__(
        self,
        policy: str | Policy = "auto",
        costs: Costs | None = None,
        *,
        types: Mapping[str, str] | None = None,
        ignore: Collection[str] = (),
        max_rate: Mapping[tuple[Label, Label], float] | None = None,
        confidence: float = 0.95,
        rate_of: str = "class",
        random_state: Any = 0,
    ) -> None:
        self.policy = policy
        self.costs = costs
        self.types = types
        self.ignore = ignore
        self.max_rate = max_rate
        self.confidence = confidence
        self.rate_of = rate_of
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _repr_html_inner(self) -> str:
        """Once fitted, a notebook shows the model in place of scikit-learn's diagram."""
        fitted = getattr(self, "_fitted", None)
        return display.notebook_html(fitted) if fitted else super()._repr_html_inner()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if not hasattr(self, "_repr_html_"):  # set_config(display="text")
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": self._repr_html_inner()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = super().get_params(deep=False)
        if deep:
            policy = POLICIES.get(self.policy) if isinstance(self.policy, str) else self.policy
            for path, value in settings(policy, "policy."):
                params[path.replace(".", "__")] = value
        return params

    def set_params(self, **params: Any) -> Self:
        own = self.get_params(deep=False)
        nested = {key: value for key, value in params.items() if key.startswith("policy__")}
        for key in params.keys() - nested.keys():
            if key not in own:
                raise InputError(f"PolicyClassifier has no parameter {key!r}; {suggest(key, own)}")
            setattr(self, key, params[key])
        now = self.get_params()
        if any(key not in now or now[key] is not value for key, value in nested.items()):
            changes = {key.removeprefix("policy__"): value for key, value in nested.items()}
            self.policy = configure(resolve(self.policy), changes)
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Whole `sample_weight`s count as repeated cases; others are relative importance."""
        policy = with_caps(resolve(self.policy), self.max_rate, self.confidence, self.rate_of)
        if len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1:
            y = column_or_1d(y, warn=True)
        problem = Problem.of(
            X, y, self.costs, sample_weight=sample_weight, types=self.types, ignore=self.ignore
        )
        training.warn_if_pointless(policy, problem)
        learned = policy.learn(problem, training.generator(self.random_state))
        fitted = training.package(learned, problem, policy=self.policy, costs=self.costs, X=X, y=y)
        return self._adopt(fitted)

    def _adopt(self, fitted: Fitted) -> Self:
        self._fitted = fitted
        self.model_: Model = fitted.model
        self.classes_ = as_labels(fitted.sorted_classes)
        self.n_features_in_ = len(fitted.columns)
        self.__dict__.pop("feature_names_in_", None)
        if fitted.named:
            self.feature_names_in_ = np.array(fitted.columns, dtype=object)
        return self

    @property
    def fitted_(self) -> Fitted:
        """Everything that a model file holds."""
        check_is_fitted(self)
        return self._fitted

    @property
    def rules_(self) -> pd.DataFrame:
        """A row per rule in order, the default last, with its figures on the training rows."""
        if self.fitted_.rule_set is None:
            raise AttributeError("rules_ exists only for rule and tree models")
        return self.fitted_.rule_table()

    @property
    def history_(self) -> pd.DataFrame:
        """A row per bias, or other candidate, that the policy tried."""
        return pd.DataFrame(list(self.fitted_.history))

    @property
    def stop_reason_(self) -> str:
        return self.fitted_.reason

    @property
    def certificate_(self) -> Certificate | None:
        """The outcome of `max_rate`; None without a cap, and once the model is edited."""
        return self.fitted_.certificate

    def predict(self, X: Any) -> Array:
        """The user's own labels, or actions, from what is known. Never buys a value."""
        codes = self.fitted_.model.predict(as_cases(self.fitted_, X))
        return as_labels(self.fitted_.actions, used=codes)

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities in the order of `classes_`, untouched by costs."""
        return self.fitted_.proba(as_cases(self.fitted_, X))

    def apply(self, X: Any) -> Array:
        """The number of the rule that decides each case, as in `rules_`."""
        return self.fitted_.rules().decide(as_cases(self.fitted_, X)) + 1

    def consult(
        self, known: Any, lab: Any, *, budget: float | None = None, rounds: int | None = None
    ) -> pd.DataFrame:
        """Buy the gaps in `known` that are worth their price from `lab`, then decide.

        Gives each case's `prediction`, its `tests` in the order bought, and what it `spent`.
        `budget` is per case, and `rounds=1` orders one batch.
        """
        fitted, frame = self.fitted_, aligned(self.fitted_, known)
        answers = lab_cases(fitted, frame, lab)
        cases, tariff = encode(frame, fitted.schema), fitted.tariff()
        result = consult(fitted.model, cases, answers, tariff, budget=budget, rounds=rounds)
        columns = {
            "prediction": as_labels(fitted.actions, used=result.predictions),
            "tests": result.tests(fitted.schema.names),
            "spent": result.spent,
        }
        return pd.DataFrame(columns, index=frame.index)

    def consultation(
        self, known: Any = (), *, budget: float | None = None, batch: bool = False
    ) -> Consultation:
        """Start on one case, from the {attribute: value} in hand. Its `advice` says what next."""
        return Consultation(self.fitted_, budget, batch).with_known(known)

    def evaluate_buying(
        self,
        X: Any,
        y: Any,
        *,
        hide: float = 1.0,
        budget: float | None = None,
        batch: bool = False,
        costs: Costs | None = None,
        random_state: Any = 0,
    ) -> Buying:
        """Hide a share of the priced values, and measure the model as it buys them back."""
        problem, rng = labelled(self.fitted_, X, y, costs=costs), training.generator(random_state)
        return measure_buying(self.fitted_.model, problem, rng, hide, budget=budget, batch=batch)

    def evaluate(
        self, X: Any, y: Any, *, costs: Costs | None = None, sample_weight: Any = None
    ) -> Outcome:
        """How `predict` fares on labelled rows, under the model's own costs or others."""
        problem = labelled(self.fitted_, X, y, costs=costs, sample_weight=sample_weight)
        return problem.outcome(self.fitted_.model.predict(problem.cases))

    def with_default(self, default: Label, X: Any = None, y: Any = None) -> "PolicyClassifier":
        """A copy whose rules fall back on another action. Labelled rows renew its figures."""
        model = self.fitted_.model
        if not is_editable(model):
            raise InputError("only a rule set has a default to swap")
        return self._with_model(model.with_default(default), X, y)

    def with_rules(
        self, rules: RuleSet | StrPath, X: Any = None, y: Any = None
    ) -> "PolicyClassifier":
        """A copy with other rules: text as `to_text` gives, a `Path` of it, or a RuleSet.

        Labelled rows renew its figures and probabilities; without them it has none.
        """
        return self._with_model(editing.edited_rules(self.fitted_, rules), X, y)

    def to_text(self) -> str:
        """The rules, or a tree's paths, as text to edit and give to `with_rules`."""
        return exporter("text")(self.fitted_)

    def to_sql(self, *, dialect: str = "sqlite", table: str = "cases") -> str:
        """A SELECT that adds `prediction` and `rule`, for "sqlite", "duckdb" or "postgres"."""
        return exporter("sql", dialect=dialect, table=table)(self.fitted_)

    def _with_model(self, model: Model, X: Any, y: Any) -> "PolicyClassifier":
        problem = None if X is None else labelled(self.fitted_, X, y)
        copy = PolicyClassifier(**self.get_params(deep=False))
        return copy._adopt(self.fitted_.edited(model, problem))

    def save(self, path: StrPath) -> None:
        """Write a JSON model file. If writing fails, an existing file is left whole."""
        storage.save(self.fitted_, path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a model file. It can be fitted again only if its policy was given by name."""
        fitted = storage.load(path)
        model = cls(fitted.policy, fitted.costs)
        if caps := fitted.certificate:
            model.max_rate, model.confidence = caps.max_rate, caps.confidence
            model.rate_of = caps.rate_of
        return model._adopt(fitted)
