"""Provost's learn, criticize, modify loop."""

import time
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np

from evaluators import Learned, Problem, Tradeoff
from evaluators.runs.parallel import Workers, check_jobs, workers
from evaluators.scores import Score, beats
from policies.loop.attempts import attempts
from policies.loop.critics.holdout import Holdout, as_holdout, split, valid_holdout
from policies.loop.critics.workbench import Revision, Workbench
from policies.loop.revisions import defaults
from policies.loop.revisions.pruning import PRUNINGS
from policies.loop.rounds import Preference, Round, Steering, Stopping, held
from policies.loop.steering.stopping import Limits
from policies.loop.steering.strategies import HillClimb
from policies.parameters import describe
from rulelearn import Bias, InputError, Rule, RuleSet
from rulelearn.base import Label, checks, progress
from rulelearn.rules import EVIDENCE, by_certainty, given_rules
from rulelearn.search import Coverage, search

_NO_BIAS = "steering proposed no bias"


def _no_class(_: Any, field: Any, value: Any) -> None:
    if isinstance(value, type):
        raise InputError(f"{field.name} takes an instance, as {value.__name__}(), not the class")


_function = attrs.validators.and_(checks.function(), _no_class)


@attrs.frozen(kw_only=True)
class Loop:
    """Provost's learn, criticize, modify loop.

    Each round learns rules under a bias, merges them with the rules held so far, chooses a default,
    prunes and scores. Steering then proposes the next biases. A bias's own `default`, `pruning` and
    `evidence` override the loop's.

    Parameters
    ----------
    steer
        A function from the rounds so far to the biases to try next. Yielding none stops the loop.
    bias
        The first bias.
    score
        A function from an `Outcome` to a number; higher is better. The default is minus the cost.
    pruning
        `"redundant"`, `"non-redundant"`, `"cautious"`, `"none"`, or a function of `(rules,
        workbench)` that returns a `RuleSet`.
    default
        `"best"`, `"cheapest"`, `"most-frequent"`, a class or action, or a function as for
        `pruning`.
    evidence
        `"first-match"`, `"vote"` or `"veto"`, as for a `RuleSet`.
    stop
        A function from the rounds so far to a reason to stop, or None.
    holdout
        The training rows that are kept for pruning and scoring: a share, row positions or a mask.
        With 0, all rows serve for both. None takes a third if there are 150 rows or more, and else
        0.
    start
        Rules to begin from.
    merge
        Whether new rules join those held. Without it, each bias learns from `start` afresh.
    prefer
        A function of a `Round` that breaks ties in score; the greater wins. Without it, a tie keeps
        the held rules.
    n_jobs
        The number of processes that try a step's biases. The result does not depend on it.

    Examples
    --------
    >>> import pandas as pd
    >>> import attrs
    >>> from policies import Limits, Loop, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> def widen(history):
    ...     yield attrs.evolve(history[-1].bias, beam_width=2 * history[-1].bias.beam_width)
    >>> loop = Loop(steer=widen, stop=Limits(rounds=3, perfect=False))
    >>> PolicyClassifier(loop).fit(X, y).history_["beam_width"].tolist()
    [50, 100, 200]
    """

    steer: Steering = attrs.field(factory=HillClimb, validator=_function)
    bias: Bias = attrs.field(factory=Bias, validator=checks.instance(Bias))
    score: Score = attrs.field(factory=Tradeoff, validator=_function)
    pruning: str | Revision = attrs.field(
        default="non-redundant", validator=[checks.one_of(*PRUNINGS, function=True), _no_class]
    )
    default: Label | Revision = attrs.field(default="best", validator=_no_class)
    evidence: str = attrs.field(default="first-match", validator=checks.one_of(*EVIDENCE))
    stop: Stopping = attrs.field(factory=Limits, validator=_function)
    holdout: Holdout = attrs.field(default=None, converter=as_holdout, validator=valid_holdout)
    start: tuple[Rule, ...] = attrs.field(default=(), converter=given_rules)
    merge: bool = attrs.field(default=True, validator=checks.flag)
    prefer: Preference | None = attrs.field(default=None, validator=checks.function(optional=True))
    n_jobs: int | None = attrs.field(
        default=None, validator=lambda _, __, value: check_jobs(value), eq=False, repr=False
    )

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        began = time.monotonic()
        coverage, bench = split(problem, self.holdout, self.score, rng)
        attempt = partial(self._attempt, coverage=coverage, bench=bench)
        with workers(attempt, n_jobs=self.n_jobs) as pool:
            return self._steered(problem, pool, began)

    def _steered(self, problem: Problem, pool: Workers, began: float) -> Learned:
        rules = RuleSet(self.start, problem.actions[0], problem.actions).rules
        history: list[Round] = []
        biases, step, reason = [self.bias], 0, None
        while not reason:
            step, first = step + 1, len(history)
            for round_ in attempts(pool, list(map(self._completed, biases)), step, rules):
                history.append(attrs.evolve(round_, seconds=time.monotonic() - began))
                _adopt_last(history, first, self.prefer)
                progress.report(_status(history))
                if reason := self.stop(tuple(history)):
                    break
            rules = held(history).rules.rules if self.merge else rules
            if not reason:
                biases, reason = _proposals(self.steer(tuple(history)))
        records = [{"round": n, **r.record(), "stopped": ""} for n, r in enumerate(history, 1)]
        records[-1]["stopped"] = str(reason)
        return Learned(held(history).rules, records, str(reason))

    def _completed(self, bias: Bias) -> Bias:
        """With the loop's own choices wherever the bias leaves them open."""
        return attrs.evolve(
            bias,
            default=self.default if bias.default is None else bias.default,
            pruning=bias.pruning or self.pruning,
            evidence=bias.evidence or self.evidence,
        )

    def _attempt(
        self, bias: Bias, step: int, rules: Sequence[Rule], coverage: Coverage, bench: Workbench
    ) -> Round:
        problem = bench.problem
        if bias.vocabulary.missing and problem.tariff.for_sale.any():
            raise InputError("`is missing` conditions cannot be used when gaps are for sale")
        found = search(coverage, bias, held=rules)
        union = by_certainty([*rules, *found], problem.actions)
        merged = RuleSet(
            union, problem.actions[0], problem.actions, str(bias.evidence), problem.caution
        )
        prune: Any = bias.pruning if callable(bias.pruning) else PRUNINGS[str(bias.pruning)]
        completed = _revised(defaults.choice(bias.default)(merged, bench), "default")
        pruned = _revised(prune(completed, bench), "pruning")
        outcome = bench.outcome(pruned)
        score = bench.judge(outcome)
        return Round(
            step=step, bias=bias, rules=pruned, outcome=outcome, score=score, found=len(found)
        )


def _revised(rules: Any, part: str) -> RuleSet:
    if not isinstance(rules, RuleSet):
        remedy = "with_default(action)" if part == "default" else "with_rules(kept)"
        raise InputError(
            f"a {part} function must return a RuleSet, as rules.{remedy}, not {describe(rules)}"
        )
    return rules


def _adopt_last(history: list[Round], first: int, prefer: Preference | None) -> None:
    """Mark the last round if it is the best yet, in place of any rival from `first` on."""
    if len(history) == 1 or _wins(history[-1], held(history), prefer):
        for place in range(first, len(history)):
            history[place] = attrs.evolve(history[place], improved=place == len(history) - 1)


def _wins(new: Round, old: Round, prefer: Preference | None) -> bool:
    if prefer is None or beats(new.score, old.score) or beats(old.score, new.score):
        return beats(new.score, old.score)
    return bool(prefer(new) > prefer(old))


def _proposals(proposed: Any) -> tuple[list[Bias], str | None]:
    """The biases that steering proposed; or none, and the reason that it gave."""
    if proposed is None or isinstance(proposed, str):
        return [], proposed or _NO_BIAS
    biases = []
    source = iter(proposed if isinstance(proposed, Iterable) else [proposed])
    try:
        while isinstance(bias := next(source), Bias):
            biases.append(bias)
    except StopIteration as end:
        if isinstance(end.value, Bias):
            raise InputError(
                "a steering function that yields must yield every Bias, and return only a reason"
            ) from None
        return biases, None if biases else end.value or _NO_BIAS
    raise InputError(f"a steering function must yield Bias objects, not {bias!r}")


def _status(history: Sequence[Round]) -> str:
    best = held(history)
    return f"round {len(history)}: {len(best.rules.rules)} rules, score {best.score:.4g}"
