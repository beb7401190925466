import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold

from evaluators import Costs, Problem
from policies import CrossValidation, Holdout, Limits, Loop, PolicyClassifier, TrainingRows
from policies.loop.steering import once
from rulelearn import Bias, Condition, InputError, Rule, RuleSet
from tests.tables import table_s

MEMORISE = Bias(min_positive=0, max_negative=0, min_certainty=0, max_conditions=1)


def run(problem, **settings):
    return Loop(**{"steer": once, **settings}).run(problem, np.random.default_rng(0))


def search(problem, bias, held, rng):
    return problem.search(bias)


def names_only():
    """Each row has a name of its own, and nothing else. 60 are ok and 40 bad."""
    X = pd.DataFrame({"name": [f"n{n}" for n in range(100)]})
    return Problem.of(X, ["ok"] * 60 + ["bad"] * 40, types={"name": "categorical"})


@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
def test_only_folds_see_through_a_learner_that_memorises():
    fooled, wary = (
        run(names_only(), learner=search, bias=MEMORISE, critic=critic)
        for critic in (TrainingRows(), CrossValidation())
    )
    assert (fooled.chosen.outcome.accuracy, len(fooled.model.rules)) == (1, 100)
    assert wary.rounds[0].outcome.accuracy == 0.6
    assert wary.chosen is wary.constant
    assert str(wary.model) == "ELSE ok"


def test_each_row_is_left_out_once_and_the_winner_learns_from_all():
    X, y = (pd.concat([part] * 3, ignore_index=True) for part in table_s())
    seen = []

    def watched(problem, bias, held, rng):
        seen.append(set(problem.positions))
        return problem.search(bias)

    run(Problem.of(X, y), learner=watched)
    *folds, last = seen
    assert last == set(range(60))
    assert sorted(row for fold in folds for row in last - fold) == sorted(last)


def test_a_fold_holds_only_rules_learned_from_its_own_rows():
    X, y = (pd.concat([part] * 3, ignore_index=True) for part in table_s())
    origins, matches = {}, []

    def watched(problem, bias, held, rng):
        rules, rows = problem.search(bias), set(problem.positions)
        origins[id(rules)] = rows, rules
        if held is not None:
            matches.append(origins[id(held)][0] == rows)
        return rules

    stop = Limits(rounds=3, perfect=False)
    run(Problem.of(X, y), learner=watched, steer=lambda history: [Bias()], stop=stop)
    assert matches == [True] * 8


@pytest.mark.parametrize("critic", [CrossValidation(2), Holdout(0.5), TrainingRows()])
@pytest.mark.parametrize(("price", "winner"), [(3, 1), (8, 0)])
def test_every_critic_bills_the_tests(critic, price, winner):
    """The test is never wrong. Without it, half of the cases cost 10."""
    costs = Costs({("bad", "ok"): 10, ("ok", "bad"): 10}, tests={"x": price})
    rules = RuleSet([Rule([Condition("x", "=", "b")], "bad")], "ok", ["ok", "bad"])
    result = run(Problem.of(*table_s(), costs), learner=lambda *_: rules, critic=critic)
    assert (result.rounds[0].score, result.constant.score) == (-price, -5)
    assert len(result.model.rules) == winner


def test_a_critic_can_be_any_splitter():
    def two_folds(trainer, problem, rng):
        return trainer.validate(KFold(2).split(problem.labels))

    # Unshuffled, each half holds one class, and so predicts the other half wrongly.
    assert run(Problem.of(*table_s()), critic=two_folds).rounds[0].outcome.accuracy == 0


@pytest.mark.parametrize(("margin", "adopted"), [(0.5, True), (0.51, False)])
def test_a_gain_within_the_margin_is_not_adopted(margin, adopted):
    """One row of 60 is gained, which is 1.008 standard errors. It takes twice the margin."""
    X = pd.DataFrame({"x": ["a"] * 59 + ["b"]})
    problem = Problem.of(X, ["ok"] * 59 + ["bad"])
    rules = RuleSet([Rule([Condition("x", "=", "b")], "bad")], "ok", problem.actions)
    result = run(problem, learner=lambda *_: rules, margin=margin)
    assert (result.model == rules) == adopted


def test_a_narrow_win_that_new_folds_do_not_repeat_loses_to_the_constant():
    problem = Problem.of(pd.DataFrame({"x": ["a"] * 56 + ["b"] * 4}), ["ok"] * 56 + ["bad"] * 4)
    rules = RuleSet([Rule([Condition("x", "=", "b")], "bad")], "ok", problem.actions)
    lucky = [rules] * 4  # for the first four folds only
    result = run(problem, learner=lambda *_: lucky.pop() if lucky else rules.with_rules([]))
    assert result.rounds[0].outcome.accuracy == 1
    assert result.chosen is result.constant


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"critic": lambda trainer, problem, rng: 0.5}, "a critic must run its trainer"),
        ({"critic": CrossValidation}, r"as CrossValidation\(\), not the class"),
        ({"critic": TrainingRows(), "holdout": 0.5}, "one or the other"),
        ({"learner": lambda *_: None}, "must return a model"),
        ({"learner": lambda *_: "rules"}, "must return a model"),
        ({"choose": lambda rounds: 1}, "one of the rounds"),
        ({"hidden": 0.5}, "no test has a price"),
    ],
)
def test_a_part_that_does_not_fit_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        PolicyClassifier(Loop(**settings)).fit(*table_s())
