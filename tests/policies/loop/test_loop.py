from itertools import product

import attrs
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import train_test_split

from domains import load
from evaluators import Costs, Tradeoff
from policies import HillClimb, Limits, Loop, PolicyClassifier
from policies.loop.steering import once, operators
from rulelearn import Bias, Condition, InputError, Rule, Vocabulary
from tests.tables import COSTS, table_p, table_s

CANCER = load("breast-cancer")


def fit(loop, X=CANCER.X, y=CANCER.y, costs=None):
    return PolicyClassifier(loop, costs).fit(X, y)


@pytest.mark.slow
def test_hill_climbing_on_mushroom_is_accurate_and_safe():
    domain, accuracies = load("mushroom"), []
    for seed in range(3):
        X, new, y, truth = train_test_split(domain.X, domain.y, test_size=1 / 3, random_state=seed)
        predicted = fit("hill-climb", X, y, domain.costs).predict(new)
        accuracies.append((predicted == truth).mean())
        assert ((predicted == "edible") & (truth == "poisonous")).sum() <= 2
    assert np.median(accuracies) >= 0.995
    assert min(accuracies) >= 0.9  # some splits end at a local optimum


def test_a_steering_function_sees_the_history_and_the_best_round_is_kept():
    def widen_when_stuck(history):
        last = history[-1]
        if last.improved:
            yield last.bias
        elif last.bias.beam_width < 16:
            yield attrs.evolve(last.bias, beam_width=2 * last.bias.beam_width)

    model = fit(Loop(steer=widen_when_stuck, bias=Bias(beam_width=4), holdout=0))
    history = model.history_
    assert history["beam_width"].unique().tolist() == [4, 8, 16]
    assert history["score"][history["improved"]].is_monotonic_increasing
    assert -model.evaluate(CANCER.X, CANCER.y).cost == history["score"].max()
    assert model.stop_reason_ == history["stopped"].iloc[-1] == "steering proposed no bias"


@pytest.mark.parametrize(
    ("loop", "reason"),
    [
        (Loop(steer=HillClimb([operators.halve_beam]), bias=Bias(beam_width=4)), "no gain"),
        (Loop(steer=HillClimb([])), "no unvisited bias"),
        (Loop(stop=Limits(rounds=3)), "round limit"),
        (Loop(stop=Limits(seconds=0)), "time limit"),
        (Loop(stop=lambda history: "tired" if len(history) == 2 else None), "tired"),
        ("widen-beam", "no gain at the widest beam"),
        ("prune-once", "single pass"),
        (Loop(steer=lambda history: "seen enough"), "seen enough"),
    ],
)
def test_the_reason_for_stopping_is_recorded(loop, reason):
    assert fit(loop).stop_reason_ == reason


def test_a_perfect_score_stops_the_loop():
    assert fit("hill-climb", *table_s()).history_["stopped"].tolist() == ["perfect score"]


def test_a_limit_on_conditions_holds_in_every_round():
    X = pd.DataFrame(list(product([False, True], repeat=3)) * 20, columns=list("abc"))
    lengths = []

    def watch(history):
        lengths.extend(len(rule.conditions) for rule in history[-1].rules.rules)

    bias = Bias(max_conditions=2, min_certainty=0.3, max_negative=0.2)
    model = fit(Loop(bias=bias, stop=watch, pruning="none"), X, X.all(axis=1))
    assert max(lengths) == model.history_["max_conditions"].max() == 2


def test_operators_can_choose_the_default_and_the_pruning():
    loop = Loop(steer=HillClimb(operators.CHOICES), default="most-frequent", pruning="redundant")
    model = fit(loop, *table_p(), COSTS)
    assert model.history_["default"].tolist()[:2] == ["ok", "bad"]
    assert set(model.history_["pruning"]) == {"redundant", "non-redundant"}
    assert model.model_.default == "bad"


def test_the_score_trades_accuracy_for_cost():
    cheap, accurate = (
        fit(Loop(steer=once, score=score), costs=CANCER.costs).evaluate(CANCER.X, CANCER.y)
        for score in (Tradeoff(), Tradeoff(accuracy=1, cost=0))
    )
    assert cheap.cost < accurate.cost
    assert cheap.accuracy < accurate.accuracy


@pytest.mark.parametrize(("holdout", "cases"), [(0, 286), (0.5, 142), (range(100), 100)])
def test_criticism_uses_the_held_out_rows(holdout, cases):
    seen = []
    fit(Loop(holdout=holdout, steer=lambda history: seen.append(history[-1].outcome.cases)))
    assert seen == [cases]


def test_rules_are_not_learned_from_the_held_out_rows():
    X, y = table_s()
    model = fit(Loop(holdout=np.asarray(y == "bad"), pruning="none"), X, y)
    assert model.model_.rules == ()


def test_a_locked_rule_survives_and_leads():
    wrong = Rule([Condition("x", "=", "a")], "bad", 0.1, locked=True)
    assert fit(Loop(start=[wrong]), *table_s()).predict(table_s()[0]).tolist() == ["bad"] * 20
    free = attrs.evolve(wrong, locked=False)
    assert fit(Loop(start=[free]), *table_s()).score(*table_s()) == 1


def test_the_default_can_be_swapped_after_learning():
    model = fit("hill-climb", *table_p(), COSTS)
    swapped = model.with_default("ok", *table_p())
    assert swapped.rules_[["prediction", "cost"]].to_numpy().tolist() == [["ok", 20]]
    assert model.with_default("ok").rules_["cost"].isna().all()
    assert set(model.predict(table_p()[0])) == {"bad"}


def returns_its_bias(history):
    yield from ()
    return history[-1].bias


@pytest.mark.parametrize("part", ["steer", "score", "stop", "pruning", "default"])
def test_a_class_in_place_of_its_instance_is_refused(part):
    with pytest.raises(InputError, match=rf"{part} takes an instance, as Limits\(\)"):
        Loop(**{part: Limits})


@pytest.mark.parametrize(
    ("loop", "message"),
    [
        (Loop(steer=lambda history: [4]), "must yield Bias objects"),
        (Loop(steer=lambda history: 4), "must yield Bias objects"),
        (Loop(steer=returns_its_bias), "must yield every Bias"),
        (Loop(steer=HillClimb(lambda bias: 4)), "must return a Bias or None"),
        (Loop(pruning=lambda rules, bench: list(rules.rules)), "with_rules"),
        (Loop(default=lambda rules, bench: "ok"), "with_default"),
        (Loop(score=lambda outcome: None), "must return a number"),
        (Loop(default="okk"), "did you mean ok"),
        (Loop(holdout=[99]), "rows 0 to 9"),
        (Loop(bias=Bias(vocabulary=Vocabulary(missing=True))), "gaps are for sale"),
    ],
)
def test_what_the_loop_cannot_do_is_refused(loop, message):
    with pytest.raises(InputError, match=message):
        fit(loop, *table_p(), Costs(tests={"x": 1}))
