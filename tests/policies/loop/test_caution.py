"""The loop's ways to be careful on rows too few to show a risk."""

import pandas as pd

from evaluators import Costs
from policies import HillClimb, Limits, Loop, PolicyClassifier
from policies.loop.rounds import more_evidence
from policies.loop.steering import once
from policies.loop.steering.operators import ScaleCoverage, keep_every_rule
from rulelearn import Bias

# Either column decides the class, so each class has one spare rule.
X = pd.DataFrame({"x": list("ab") * 10, "z": list("pq") * 10})
y = ["ok", "bad"] * 10
COSTS = Costs({("bad", "ok"): 10, ("ok", "bad"): 1})


def fit(**options):
    options = {"pruning": "non-redundant", **options}
    loop = Loop(default="bad", holdout=0, stop=Limits(perfect=False), **options)
    return PolicyClassifier(loop, COSTS).fit(X, y)


def test_cautious_pruning_keeps_spare_warnings_only():
    def actions(pruning):
        model = fit(steer=once, bias=Bias(min_new=0), pruning=pruning).model_
        return sorted(rule.action for rule in model.rules)

    assert actions("redundant") == ["bad", "bad", "ok", "ok"]
    assert actions("non-redundant") == ["ok"]
    assert actions("cautious") == ["bad", "bad", "ok"]


def test_a_preference_decides_ties_and_nothing_else():
    def adopted(**options):
        steer = HillClimb([ScaleCoverage("ok", 2), keep_every_rule])
        history = fit(
            steer=steer, bias=Bias(min_positive=0.25), pruning="cautious", **options
        ).history_
        return history[history["improved"]]

    assert len(adopted()) == 1
    last = adopted(prefer=more_evidence, merge=False).iloc[-1]
    assert ("(ok, 1.0)" in last["min_positive"], last["min_new"], last["rules"]) == (True, 0, 3)

    def then_nothing(history):
        if len(history) == 1:
            yield Bias(min_certainty=1)

    fewest = fit(steer=then_nothing, merge=False, prefer=lambda round_: -len(round_.rules.rules))
    assert fewest.history_[["rules", "improved"]].to_numpy().tolist() == [[1, True], [0, False]]
    assert fit(steer=then_nothing).history_["rules"].tolist() == [1, 1]
