"""The one scikit-learn adapter: any policy as a classifier."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Self

import attrs
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import column_or_1d

from evaluators import Costs, ExpectedCost, Model, Policy, Problem, ShareLimit, measure
from evaluators.bounds import Certificate
from evaluators.protocols import is_editable
from evaluators.splits import ON_A_FOLD
from policies.constraints.cap import with_caps
from policies.constraints.cap.terms import check_priced, stated
from policies.constraints.capacity import with_capacity
from policies.estimator import terms, training
from policies.estimator.buying import BuyingMixin
from policies.estimator.exporting import ExportMixin
from policies.estimator.monitoring import MonitoringMixin
from policies.estimator.plotting import PlottingMixin
from policies.model import display, editing, explaining, storage
from policies.model.allocating import allocation_table
from policies.model.fitted import Fitted
from policies.model.inputs import as_cases, as_labels, labelled
from policies.model.settings import Settings
from policies.parameters import configure, settings
from policies.registry import POLICIES, resolve
from rulelearn import InputError, RuleSet, Scorecard
from rulelearn.base import Array, Floats, Label, StrPath, suggest
from rulelearn.data import Prevalence
from rulelearn.data.leaks import warn_of_leaks
from rulelearn.io.cells.ordinal import Types
from rulelearn.io.formats.frames import as_column, reusable


class PolicyClassifier(
    MonitoringMixin, BuyingMixin, ExportMixin, PlottingMixin, ClassifierMixin, BaseEstimator
):
    """A scikit-learn classifier that learns a decision procedure with any policy.

    A policy's own settings are nested parameters, such as `policy__bias__beam_width`. Once fitted,
    `model_` is the policy's model and `classes_` has the sorted classes.

    Parameters
    ----------
    policy
        A policy, or the name of a built-in one.
    costs
        The error costs and test prices. Without them, every error costs 1.
    types
        Column name to `"categorical"`, `"numeric"`, `"boolean"` or `"date"`, where the inferred
        kind is wrong, or to a list of its categories in rising order.
    ignore
        Columns that no model may test.
    max_rate
        Caps on errors to certify, as `{(true, predicted): rate}`. `certificate_` tells whether they
        were met.
    max_share
        `{action: share}`: the most of all cases that an action, such as review, may get. `limits_`
        tells what each limit costs.
    confidence
        The confidence at which all the caps must hold together.
    rate_of
        Whether a capped rate is a share of the true `"class"` or of `"all"` cases.
    hidden
        With test prices, the share of the priced values that a case lacks at first. A cap is
        certified at it, and a policy that has this setting is given it.
    budget
        With test prices, the most to spend on tests for one case; otherwise as `hidden`.
    prevalence
        `{class: share}` where the model will be used, if the table was sampled by class. The other
        classes share the rest in their proportions in the table.
    weight_column
        The column of `X` with each row's weight, in place of `sample_weight`. No model tests it.
    weights_as
        `"repeats"` if a weight counts identical cases, or `"relative"` if each row is one case, as
        with sums of money. By default whole weights are repeats, and others are relative.
    group_column
        The column of `X` with each row's group, such as its patient. Validation and error caps
        then hold out whole groups. No model tests it, and `predict` does not need it.
    time_column
        Likewise, the column with each row's date or number in time. They then hold out later rows.
    random_state
        The seed of every random choice.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> costs = Costs({("poisonous", "edible"): 100, ("edible", "poisonous"): 1})
    >>> model = PolicyClassifier("hill-climb", costs).fit(X, y)
    >>> model.predict(X[:2]).tolist()
    ['edible', 'poisonous']
    >>> model.evaluate(X, y).cost
    0.0
    """

    hidden: float | None = None  # for pickles that lack them
    budget: float | None = None
    prevalence: Prevalence | None = None
    weight_column: str | None = None
    weights_as: str | None = None
    max_share: Mapping[Label, float] | None = None
    group_column: str | None = None
    time_column: str | None = None

    # Under metadata routing, the groups that a splitter gets come here too.
    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        policy: str | Policy = "auto",
        costs: Costs | None = None,
        *,
        types: Types | None = None,
        ignore: Collection[str] = (),
        max_rate: Mapping[tuple[Label, Label], float] | None = None,
        max_share: Mapping[Label, float] | None = None,
        confidence: float = 0.95,
        rate_of: str = "class",
        hidden: float | None = None,
        budget: float | None = None,
        prevalence: Prevalence | None = None,
        weight_column: str | None = None,
        weights_as: str | None = None,
        group_column: str | None = None,
        time_column: str | None = None,
        random_state: Any = 0,
    ) -> None:
        self.policy = policy
        self.costs = costs
        self.types = types
        self.ignore = ignore
        self.max_rate = max_rate
        self.max_share = max_share
        self.confidence = confidence
        self.rate_of = rate_of
        self.hidden = hidden
        self.budget = budget
        self.prevalence = prevalence
        self.weight_column = weight_column
        self.weights_as = weights_as
        self.group_column = group_column
        self.time_column = time_column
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
        """The parameters, as scikit-learn lists them.

        Parameters
        ----------
        deep
            Whether to include the policy's own settings, as `policy__NAME`.
        """
        params = super().get_params(deep=False)
        if deep:
            policy = POLICIES.get(self.policy) if isinstance(self.policy, str) else self.policy
            for path, value in settings(policy, "policy."):
                params[path.replace(".", "__")] = value
        return params

    def set_params(self, **params: Any) -> Self:
        """Change parameters, and return the classifier.

        Parameters
        ----------
        **params
            New values, by the names that `get_params` gives.
        """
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from a labelled table, and return the classifier.

        Parameters
        ----------
        X
            A pandas, Polars or Arrow table, an array, a list of rows or records, or a dict of
            columns. Text is typed as in a file, so it may hold numbers, dates, booleans and gaps.
        y
            The class of each row: text, whole numbers or booleans.
        sample_weight
            A weight for each row. `weights_as` says what it means.
        groups
            Each row's group, in place of `group_column`.
        """
        own, given = resolve(self.policy), stated(self.hidden, self.budget)
        policy = with_caps(own, self.max_rate, self.confidence, self.rate_of, **given)
        named = self.policy if policy is own or self.max_rate else policy
        policy = with_capacity(policy, self.max_share)
        X, y = reusable(X), as_column(y)
        if len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1:
            y = column_or_1d(y, warn=True)
        problem = training.problem_of(self, X, y, sample_weight, groups)
        check_priced(given, problem)
        training.warn_if_pointless(policy, problem)
        if not ON_A_FOLD.get():
            warn_of_leaks(problem.cases, problem.labels)
        learned = policy.learn(problem, training.generator(self.random_state))
        fitted = training.package(learned, problem, policy=named, costs=self.costs, X=X, y=y)
        return self._adopt(attrs.evolve(fitted, settings=Settings.of(self)))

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
    def rules_(self) -> pd.DataFrame:
        """A row per rule, the default last, or per line of a scorecard, with training figures."""
        if not (self.fitted_.rule_set or self.fitted_.card):
            raise AttributeError("rules_ exists only for rule and tree models, and scorecards")
        return self.fitted_.rule_table()

    @property
    def risks_(self) -> pd.DataFrame:
        """A row per range of a scorecard's `total`: its `risk`, `action` and training `cases`."""
        if not self.fitted_.printed_ranges():
            raise AttributeError("risks_ exists only for scorecards with one total")
        return self.fitted_.risk_table()

    @property
    def size_(self) -> int | None:
        """The conditions of rules or of a scorecard, or a tree's questions; or else None."""
        return self.fitted_.size

    @property
    def estimate_(self) -> ExpectedCost | None:
        """The cost per case to expect on new cases; None if the policy gave none, or if edited."""
        return self.fitted_.estimate

    @property
    def history_(self) -> pd.DataFrame:
        """A row per bias, or other candidate, that the policy tried."""
        return pd.DataFrame(list(self.fitted_.history))

    @property
    def stop_reason_(self) -> str:
        """Why the policy stopped."""
        return self.fitted_.reason

    @property
    def certificate_(self) -> Certificate | None:
        """The outcome of `max_rate`; None without a cap, and once the model is edited."""
        return self.fitted_.certificate

    @property
    def limits_(self) -> tuple[ShareLimit, ...]:
        """For each action in `max_share`: its share, and what one more place is worth."""
        return self.fitted_.limits

    def predict(self, X: Any) -> Array:
        """Each case's class or action, from what is known. It never buys a value.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        """
        cases = as_cases(self.fitted_, X)
        terms.warn_of_blanks(self.fitted_, cases)
        return as_labels(self.fitted_.actions, used=self.fitted_.model.predict(cases))

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities in the order of `classes_`, untouched by costs.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        """
        return self.fitted_.proba(as_cases(self.fitted_, X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of `predict`. An action that is no class, such as review, is never right.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        y
            Their true classes.
        sample_weight
            A weight for each row.
        """
        if len(self.fitted_.actions) == len(self.fitted_.classes):
            return super().score(X, y, sample_weight)
        # scikit-learn's metrics refuse numbers or booleans beside text.
        kind = None if sample_weight is None else "relative"
        return measure(y, self.predict(X), sample_weight=sample_weight, weights_as=kind).accuracy

    def allocate(self, X: Any, capacity: Mapping[Label, int] | None = None) -> pd.DataFrame:
        """Fill fixed numbers of places with the cases where they are expected to save most.

        It gives each case's `prediction`, and the `saving` over its best action without a limit.
        A place that would save nothing stays empty, and among equals the earlier rows go first.
        The table's `attrs["next_place"]` has what one more place for each action would save.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        capacity
            `{action: places}`. An action in `max_share` that it leaves out gets that share of `X`.
        """
        return allocation_table(self.fitted_, X, capacity)

    def apply(self, X: Any) -> Array:
        """The number of the rule that decides each case, as in `rules_`.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        """
        return self.fitted_.rules().decide(as_cases(self.fitted_, X)) + 1

    def explain(self, X: Any) -> pd.DataFrame:
        """Each case's `prediction` and `reason`.

        Rules and trees add `rule` and `rule_name`, and a scorecard adds `total`.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        """
        return explaining.explanation(self.fitted_, X)

    def with_default(
        self,
        default: Label,
        X: Any = None,
        y: Any = None,
        *,
        sample_weight: Any = None,
        prevalence: Prevalence | None = None,
        weights_as: str | None = None,
    ) -> "PolicyClassifier":
        """A copy whose rules fall back on another action.

        Parameters
        ----------
        default
            A class or action.
        X, y
            Labelled rows to measure the copy on. Without them it has no figures.
        sample_weight
            A weight for each of those rows.
        prevalence
            `{class: share}` to weight them to. It defaults to the model's own, for which the copy's
            probabilities then hold. `{}` takes the rows as they come.
        weights_as
            `"repeats"` or `"relative"`. By default, whole weights are taken as the model's were.
        """
        model = self.fitted_.model
        if not is_editable(model):
            hint = "; edit a scorecard's cut-offs with to_text and with_rules" * bool(
                self.fitted_.card
            )
            raise InputError(f"only a rule set has a default to swap{hint}")
        problem = self._rows(X, y, prevalence, sample_weight=sample_weight, weights_as=weights_as)
        return self._with_model(model.with_default(default), problem)

    def with_rules(
        self,
        rules: RuleSet | Scorecard | StrPath,
        X: Any = None,
        y: Any = None,
        *,
        sample_weight: Any = None,
        prevalence: Prevalence | None = None,
        weights_as: str | None = None,
    ) -> "PolicyClassifier":
        """A copy with other rules, or with a scorecard.

        Parameters
        ----------
        rules
            Text as `to_text` gives, a `Path` to a file of it, a `RuleSet` or a `Scorecard`.
        X, y
            Labelled rows to measure the copy on. Without them it has no figures, and no
            probabilities but those of a scorecard whose risks still hold.
        sample_weight
            A weight for each of those rows.
        prevalence
            `{class: share}` to weight them to. It defaults to the model's own, for which the copy's
            probabilities then hold. `{}` takes the rows as they come.
        weights_as
            `"repeats"` or `"relative"`. By default, whole weights are taken as the model's were.
        """
        problem = self._rows(X, y, prevalence, sample_weight=sample_weight, weights_as=weights_as)
        return self._with_model(editing.edited_rules(self.fitted_, rules, problem), problem)

    def _rows(self, X: Any, y: Any, prevalence: Any, **weights: Any) -> Problem | None:
        if X is None:
            if prevalence or any(value is not None for value in weights.values()):
                raise InputError("weights and a prevalence need labelled rows: give X and y")
            return None
        if prevalence is None and (sampling := self.fitted_.sampling):
            prevalence = sampling.prevalence
        return labelled(self.fitted_, X, y, prevalence=prevalence, whole=True, **weights)

    def _with_model(self, model: Model, problem: Problem | None) -> "PolicyClassifier":
        copy = PolicyClassifier(**self.get_params(deep=False))
        return copy._adopt(self.fitted_.edited(model, problem))

    def save(self, path: StrPath) -> None:
        """Write a JSON model file. If writing fails, an existing file is left whole.

        Parameters
        ----------
        path
            Where to write it.
        """
        storage.save(self.fitted_, path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a model file, with the parameters that it was fitted with.

        It can be fitted again if its policy is a built-in one, whose changed settings are plain
        numbers, text or booleans.

        Parameters
        ----------
        path
            A file that `save` or `rulelearn fit -o` wrote.
        """
        fitted = storage.load(path)
        model = cls(fitted.policy, fitted.costs)
        if caps := fitted.certificate:
            model.max_rate, model.confidence = caps.max_rate, caps.confidence
            model.rate_of = caps.rate_of
            if caps.terms:
                model.hidden, model.budget = caps.terms.hidden, caps.terms.budget
        model.max_share = {one.action: one.most for one in fitted.limits} or None
        if sampling := fitted.sampling:
            model.prevalence = sampling.prevalence or None
            if sampling.column in fitted.schema.ignored:
                model.weight_column, model.weights_as = sampling.column, sampling.weights_as
        if splitting := fitted.splitting:
            model.group_column, model.time_column = splitting.group_column, splitting.time_column
        if fitted.settings:
            model.set_params(**fitted.settings.parameters())
        elif fitted.schema.ignored:  # all that an older file tells
            model.ignore = list(fitted.schema.ignored)
        return model._adopt(fitted)
