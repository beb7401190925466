"""The `auto` policy and its settings."""

import attrs
import numpy as np

from evaluators import Learned, Problem
from evaluators.outcome import cheapest
from rulelearn import InputError, Rule, RuleSet, Vocabulary
from rulelearn.base import checks
from rulelearn.rules import given_rules


@attrs.frozen(kw_only=True)
class Auto:
    """The default policy, `auto`: a short first-match rule list of least expected cost.

    With test prices, the cost includes the tests that checking the rules would buy, and `is
    missing` is never used.

    Parameters
    ----------
    max_rules
        The most rules, not counting the default.
    max_conditions
        The most conditions in a rule.
    hidden
        The share of the priced values that a new case will have to buy.
    vocabulary
        The conditions to use, with at most 61 cuts.
    start
        Rules to begin from. Locked ones lead the list unchanged; the others are a first guess.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Auto, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Auto(max_rules=3)).fit(X, y)
    >>> model.predict(X[:2]).tolist()
    ['edible', 'poisonous']
    """

    max_rules: int = attrs.field(default=19, validator=checks.whole(0))
    max_conditions: int = attrs.field(default=8, validator=checks.whole(1))
    hidden: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    vocabulary: Vocabulary = attrs.field(
        default=Vocabulary(negation=True, missing=True, cuts=48),
        validator=checks.require(
            lambda value: isinstance(value, Vocabulary) and value.cuts <= 61,
            "a Vocabulary of at most 61 cuts",
        ),
    )
    start: tuple[Rule, ...] = attrs.field(default=(), converter=given_rules)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        from policies.auto.fitting import fit_list  # loads numba and scikit-learn's forests

        given = RuleSet(self.start, problem.actions[0], problem.actions)
        locked = given.with_rules(rule for rule in given.rules if rule.locked)
        if len(locked.rules) > self.max_rules:
            raise InputError(
                f"{len(locked.rules)} rules are locked, but max_rules is {self.max_rules}"
            )
        if self.hidden != 1 and not problem.tariff.for_sale.any():
            raise InputError("hidden is the share of priced values to buy, but no test has a price")
        left = problem
        if locked.rules:
            left = problem.take(locked.decide(problem.cases) == len(locked.rules))
        if len(left) == 0:
            default = problem.actions[cheapest(problem.totals @ problem.matrix)]
            return Learned(locked.with_default(default), (), "the locked rules decide every case")
        most = self.max_rules - len(locked.rules)
        rules, history, reason = fit_list(
            left, rng, given, self.vocabulary, most, self.max_conditions, self.hidden
        )
        return Learned(rules.with_rules([*locked.rules, *rules.rules]), history, reason)
