"""Provost's learn, criticize, modify loop."""

import copy
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np

from evaluators import Learned, Problem, Tradeoff, splits
from evaluators.runs import journal
from evaluators.runs.parallel import check_jobs, workers
from evaluators.scores import Score
from evaluators.weighting import Stakes
from policies.loop.attempts import Attempt
from policies.loop.constant import Given, constant_model
from policies.loop.critics.holdout import Holdout, Rows, as_rows, valid_rows
from policies.loop.critics.validation import CrossValidation
from policies.loop.learning import Context, Learner
from policies.loop.revisions.gaps import GAPS
from policies.loop.revisions.workbench import Revision
from policies.loop.rl.learner import RuleSearch
from policies.loop.rounds import Preference, Round, Steering, Stopping, held
from policies.loop.running import Run, Steps
from policies.loop.steering.stopping import Limits
from policies.loop.steering.strategies import HillClimb
from policies.loop.training import Critic, Session
from policies.loop.winner import beats_constant, estimate_of, final_model, lineage, with_safe_gaps
from policies.parameters import describe
from rulelearn import Bias, InputError, Rule, RuleSet, released
from rulelearn.base import Label, checks, warn
from rulelearn.base.calling import asked_for, call
from rulelearn.rules import EVIDENCE, Evidence, given_rules
from rulelearn.search.bias import PRUNINGS

_CHOICES = ("default", "pruning", "evidence")  # what a loop fills in where a Bias has None


def _no_class(_: Any, field: Any, value: Any) -> None:
    if isinstance(value, type):
        raise InputError(f"{field.name} takes an instance, as {value.__name__}(), not the class")


function = attrs.validators.and_(checks.function(), _no_class)


@released.with_later_fields
@attrs.frozen(kw_only=True)
class Loop:
    """Provost's learn, criticize, modify loop, with every part plugged in.

    In each round the critic runs the learner under one bias, and the outcome is scored. Steering
    then proposes the next biases. The best bias gives the model, if it beats a constant action.

    Parameters
    ----------
    steer
        A function from the rounds so far to the biases to try next. Yielding none stops the loop.
        It may also take `rng`, `problem`, `context` and `constant` by name.
    bias
        The first bias: a `Bias`, or any value that the learner takes.
    score
        A function from an `Outcome` to a number; higher is better. The default is minus the cost.
    learner
        A function of `(problem, bias, held, rng)` that returns a model or a `Fit`. `held` is its
        best model so far on the same rows, or None. It may also take `context` by name.
    critic
        A function of `(trainer, problem, rng)` that returns an `Outcome` or a `Critique`, such as
        `CrossValidation()`, `Holdout()` or `TrainingRows()`.
    pruning
        `"pessimistic"`, `"redundant"`, `"non-redundant"`, `"cautious"`, `"none"`, or a function of
        `(rules, workbench)` that returns a `RuleSet`. A `Bias` may override it, and the next two.
        The function may take `rng` by name. `RuleSearch` applies it; a learner of your own must.
    default
        `"best"`, `"cheapest"`, `"most-frequent"`, a class or action, or a function as for
        `pruning`.
    evidence
        `"first-match"`, `"vote"`, `"veto"` or a function, as for a `RuleSet`.
    gaps
        With `"least-risk"`, a final `RuleSet` goes through `least_risk_gaps`, under the costs that
        the score implies. The learner may forbid changes, with a method `keeps(rules, bias,
        context)`. With `"fail"`, the rules stay as they were learned, so a gap fails a condition.
    stop
        A function from the rounds so far to a reason to stop, or None.
    holdout
        Short for `critic=Holdout(holdout)`. With 0, the training rows judge.
    start
        Rules to begin from.
    merge
        Whether each round builds on the best model so far. Without it, `held` is always None.
    prefer
        A function of a `Round` that breaks ties in score; the greater wins. Without it, a tie keeps
        the held rules.
    margin
        The standard errors by which a round must beat the best so far. The winner must beat
        the constant by twice as many, and after a narrow win by as many on new folds. It needs a
        critic that gives losses by row, as `CrossValidation` does.
    constant
        Whether one action for every case is a candidate. It comes after any locked rules, and is
        the `default` if that names a class or action. The learner may give it as a model of its
        own kind, with a method `constant(bias, context, action)`.
    choose
        A function from all the rounds to the winner, in place of the last one adopted. It may take
        `constant` by name, and return it.
    hidden
        The share of the priced values that a new case will have to buy. The critic bills them.
    max_rows
        About the most rows to learn from. A larger table is thinned, with its rare classes whole.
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

    steer: Steering = attrs.field(factory=HillClimb, validator=function)
    bias: Any = attrs.field(factory=Bias, validator=_no_class)
    score: Score = attrs.field(factory=Tradeoff, validator=function)
    learner: Learner = attrs.field(factory=RuleSearch, validator=function)
    critic: Critic = attrs.field(factory=CrossValidation, validator=function)
    pruning: str | Revision = attrs.field(
        default="pessimistic", validator=[checks.one_of(*PRUNINGS, function=True), _no_class]
    )
    default: Label | Revision = attrs.field(default="best", validator=_no_class)
    evidence: Evidence = attrs.field(
        default="first-match", validator=checks.one_of(*EVIDENCE, function=True)
    )
    gaps: str = attrs.field(default="least-risk", validator=checks.one_of(*GAPS))
    stop: Stopping = attrs.field(factory=Limits, validator=function)
    holdout: Rows | None = attrs.field(
        default=None, converter=as_rows, validator=attrs.validators.optional(valid_rows)
    )
    start: tuple[Rule, ...] = attrs.field(default=(), converter=given_rules)
    merge: bool = attrs.field(default=True, validator=checks.flag)
    prefer: Preference | None = attrs.field(default=None, validator=checks.function(optional=True))
    margin: float = attrs.field(default=0.5, validator=checks.number(0))
    constant: bool = attrs.field(default=True, validator=checks.flag)
    choose: Callable[..., Round] | None = attrs.field(
        default=None, validator=checks.function(optional=True)
    )
    hidden: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    max_rows: int | None = attrs.field(default=None, validator=checks.whole(1, optional=True))
    n_jobs: int | None = attrs.field(
        default=None, validator=lambda _, __, value: check_jobs(value), eq=False, repr=False
    )

    def __attrs_post_init__(self) -> None:
        if self.holdout is not None and self.critic != CrossValidation():
            raise InputError("holdout is short for a critic; give one or the other")
        if isinstance(self.learner, RuleSearch):
            checks.instance(Bias)(self, attrs.fields(Loop).bias, self.bias)
        for name in () if isinstance(self.bias, Bias) else _CHOICES:
            if getattr(self, name) != attrs.fields_dict(Loop)[name].default:
                raise InputError(f"{name} is part of a Bias, and this loop's bias is not one")

    @property
    def by_name(self) -> bool:
        """Whether the learner says that its models find attributes by name, in any order."""
        return getattr(self.learner, "by_name", False)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        return self.run(problem, rng).learned()

    def run(self, problem: Problem, rng: np.random.Generator) -> Run:
        """As `learn`, but with the rounds themselves in the result.

        Parameters
        ----------
        problem
            The training rows and their costs.
        rng
            The only source of randomness.
        """
        began, session = time.monotonic(), self._session(problem, rng)
        context = session.context
        critic = self.critic if self.holdout is None else Holdout(self.holdout)
        prepare, constant = partial(self._prepared, context=context), None
        if self.constant:
            first = prepare(self.bias)
            given = Given(constant_model(self.learner, first, context))
            constant = Attempt(session, given, critic)(first, 0, {})[0]
        offered = {"rng": rng, "problem": context.whole, "context": context, "constant": constant}
        steps = Steps(
            steer=partial(call, self.steer, **offered),
            prepare=prepare,
            stop=self.stop,
            prefer=self.prefer,
            merge=self.merge,
            margin=self.margin,
            began=began,
        )
        attempt = Attempt(session, self.learner, critic)
        with journal.keeping(None), workers(attempt, n_jobs=self.n_jobs) as pool:
            rounds, reason = steps.rounds(pool, self.bias)
        chosen = self._chosen(attempt, rounds, constant)
        model = final_model(attempt, lineage(rounds, chosen, self.merge))
        if self.gaps == "least-risk":
            model = with_safe_gaps(model, self.learner, chosen.bias, context)
        estimate = estimate_of(chosen, [*filter(None, [constant]), *rounds], context.whole)
        return Run(rounds, constant, chosen, model, reason, estimate)

    def _ordered(self, problem: Problem) -> Problem:
        """A critic may go by the order of the rows, unless it says that any will do."""
        free = getattr(self.critic, "any_order", False)
        return problem.in_order(columns=self.by_name) if free else problem

    def _session(self, problem: Problem, rng: np.random.Generator) -> Session:
        self._warn_of_unused()
        priced = problem.tariff.for_sale.any()
        if self.hidden != 1 and not priced:
            raise InputError("hidden is the share of priced values to buy, but no test has a price")
        problem = splits.thinned(self._ordered(problem), self.max_rows or len(problem), rng)
        context = Context(
            whole=problem,
            score=self.score,
            stakes=Stakes.of(problem, self.score),
            hidden=self.hidden if priced else 0.0,
            start=RuleSet(self.start, problem.actions[0], problem.actions).rules,
        )
        session = Session(context, copy.deepcopy(rng))
        rng.random()  # so that a second run with this generator has other folds
        return session

    def _warn_of_unused(self) -> None:
        """`RuleSearch` applies these parts. A learner that takes no `context` cannot call it."""
        if isinstance(self.bias, Bias) and "context" not in asked_for(self.learner, 4):
            for name in ("default", "pruning"):
                own = getattr(self.bias, name)
                part = getattr(self, name) if own is None else own
                if part not in (attrs.fields_dict(Loop)[name].default, "none"):
                    warn(
                        f"the loop does not apply {name} after a learner of your own; it has no "
                        f"effect unless the learner uses bias.{name}, or calls RuleSearch()"
                    )

    def _prepared(self, bias: Any, context: Context) -> Any:
        """With the loop's and then the learner's choices wherever the bias leaves them open."""
        if isinstance(bias, Bias):
            open_ = [name for name in _CHOICES if getattr(bias, name) is None]
            bias = attrs.evolve(bias, **{name: getattr(self, name) for name in open_})
        prepare = getattr(self.learner, "prepare", None)
        return prepare(bias, context) if prepare else bias

    def _chosen(self, attempt: Attempt, rounds: Sequence[Round], constant: Round | None) -> Round:
        if self.choose is None:
            path = lineage(rounds, held(rounds), self.merge)
            if constant and not beats_constant(attempt, path, constant, self.margin):
                return constant
            return path[-1]
        chosen = call(self.choose, rounds, constant=constant)
        if not isinstance(chosen, Round) or chosen not in (*rounds, constant):
            raise InputError(f"choose must return one of the rounds, not {describe(chosen)}")
        return chosen
