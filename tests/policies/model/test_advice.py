import json
from functools import cache
from itertools import product

import attrs
import numpy as np
import pandas as pd
import pytest

from benchmarks import advice as benchmark
from evaluators import Costs, Per
from policies import PolicyClassifier
from rulelearn import InputError, RuleSet
from rulelearn_cli.views.advice import advice_lines
from tests.clinic import TREE, Given, clinic
from tests.released.stored import RELEASES

# Ill when both a and b are p. They mostly agree, and c is noise.
_KINDS = {"nn": 11, "np": 1, "pn": 2, "pp": 6}
X = pd.DataFrame(
    [[*kind, c] for kind, count in _KINDS.items() for c in "np" * 25 * count], columns=[*"abc"]
)
y = pd.Series(np.where((X["a"] == "p") & (X["b"] == "p"), "ill", "well"))
PRICES = {"a": 1, "b": 2, "c": 1}
COSTS = Costs({("ill", "well"): 200, ("well", "ill"): 100}, tests=PRICES)
RULES = "IF a = p AND b = p THEN ill\nELSE well"
TEXTS = {
    "rules": RULES,
    "vote": f"EVIDENCE vote\n{RULES}",
    "veto": f"EVIDENCE veto\n{RULES}",
    "or missing": "IF (a = p or missing) AND (b = p or missing) THEN ill\nELSE well",
    "card": "+2 a = p\n+2 b = p\nTotal 4 or more: ill. Under 4: well.",
}


@cache
def model(kind):
    if kind in TEXTS:
        return model("cs-bayes").with_rules(TEXTS[kind], X, y)
    return PolicyClassifier(kind, COSTS).fit(X, y)


def savings(advice):
    return {option.test: option.saving for option in advice.alternatives}


def cost(decisions, rows):
    wrong = decisions[rows] != y[rows]
    return np.mean(wrong * np.where(y[rows] == "ill", 200, 100))


@pytest.mark.parametrize(
    ("kind", "known"),
    [*product([*TEXTS, "prune-once"], ["", "a", "b"]), ("cs-tree", ""), ("cs-tree", "b")],
)
def test_chances_risk_and_savings_are_what_such_cases_show(kind, known):
    def decided(names):
        return pd.Series(model(kind).predict(X.assign(**dict.fromkeys({*"abc"} - {*names}))))

    advice = model(kind).consultation(dict.fromkeys(known, "p")).advice
    rows, now = (X[[*known]] == "p").all(axis=1), decided(known)
    assert {advice.prediction} == set(now[rows])
    assert advice.probabilities["ill"] == pytest.approx(np.mean(y[rows] == "ill"), abs=0.015)
    assert advice.risk == pytest.approx(cost(now, rows), abs=3)
    for test, saving in savings(advice).items():
        fall = cost(now, rows) - cost(decided(known + test), rows)
        assert saving == (pytest.approx(fall, abs=3) if fall > 0 else 0)


@pytest.mark.parametrize(
    "kind", [*TEXTS, "cs-tree", "cs-bayes", pytest.param("flowchart", marks=pytest.mark.slow)]
)
def test_it_starts_at_the_class_shares_and_ends_at_the_models_own(kind):
    start = model(kind).consultation()
    assert start.advice.probabilities["ill"] == pytest.approx(0.3, abs=1e-3 * (kind == "cs-bayes"))
    assert savings(start.advice)["c"] == 0
    end = start.with_results(X.iloc[-1]).advice
    assert end.probabilities["ill"] == model(kind).predict_proba(X[-1:])[0, 0] > 0.9


def test_no_rule_decides_a_case_that_is_open():
    start = model("rules").consultation({"a": "p"})
    assert (start.advice.prediction, start.advice.rule) == ("well", None)
    stuck = start.without("b").advice
    assert stuck.rule == "ELSE well; b is missing, so the case is still open"
    assert stuck.cheaper == start.advice.cheaper == "ill"
    assert "On these chances, ill has less risk." in advice_lines(stuck)
    assert stuck.probabilities == start.advice.probabilities
    settled = model("rules").consultation({"a": "n"}).advice
    assert (settled.rule, settled.cheaper) == ("ELSE well", None)
    assert savings(settled) == {"b": 0, "c": 0}


def test_a_test_not_yet_run_is_no_gap_of_the_kind_that_training_knew():
    gappy = X.assign(a=X["a"].mask(y == "ill"))
    edited = model("rules").with_rules("IF a is missing THEN ill\nELSE well", gappy, y)
    assert edited.consultation().advice.probabilities["ill"] == pytest.approx(0.3)
    assert edited.consultation().with_results({"a": None}).advice.probabilities["ill"] > 0.99


@pytest.mark.parametrize("kind", ["rules", "card"])
def test_savings_follow_the_amount_of_the_case(kind):
    costs = Costs({("ill", "well"): Per("sum"), ("well", "ill"): 100}, tests=PRICES)
    table, empty = X.assign(sum=200.0), Given(RuleSet([], "well", ("well", "ill")))
    base = PolicyClassifier(empty, costs, ignore=["sum"]).fit(table, y)
    case = base.with_rules(TEXTS[kind], table, y).consultation({"a": "p"})
    for amount in 200, 1000:
        found = savings(case.with_known({"sum": amount}).advice)
        assert found == {"b": pytest.approx(0.75 * amount, rel=0.02), "c": 0}
    if kind == "rules":
        assert savings(case.advice) == {"b": None, "c": 0}


def test_rules_without_counts_know_only_which_tests_they_do_not_use():
    bare = model("cs-bayes").with_rules(RULES)
    assert savings(bare.consultation().advice) == {"a": None, "b": None, "c": 0}


@attrs.frozen
class Own:
    """A researcher's model that has probabilities, and never buys."""

    inner: object

    def predict(self, cases):
        return self.inner.predict(cases)

    def proba(self, cases):
        return self.inner.proba(cases)

    def request(self, cases, offer):
        return np.zeros_like(offer.wanting)


def test_a_model_with_only_probabilities_gets_savings():
    bayes = model("cs-bayes")
    own = PolicyClassifier(Given(Own(bayes.model_)), COSTS).fit(X, y)
    for known in {}, {"a": "p"}:
        advice, theirs = (one.consultation(known).advice for one in (own, bayes))
        assert savings(advice) == pytest.approx(savings(theirs), abs=1)
        assert advice.stop_reason == "the model asks for no test, whatever it would save"


def test_it_gets_them_for_a_number_of_many_values():
    table = pd.DataFrame({"a": np.arange(1000.0)})
    labels = np.where(table["a"] >= 750, "ill", "well")
    costs = Costs({("ill", "well"): 200, ("well", "ill"): 100}, tests={"a": 1})
    tree = PolicyClassifier("cs-tree", costs).fit(table, labels).model_
    own = PolicyClassifier(Given(Own(tree)), costs).fit(table, labels)
    assert savings(own.consultation().advice) == {"a": pytest.approx(50, abs=2)}


def test_a_models_own_savings_are_kept_but_never_negative():
    class Appraising(Own):
        def savings(self, cases, offer):
            return np.array([[7, -1, np.nan]])

    own = PolicyClassifier(Given(Appraising(model("rules").model_)), COSTS).fit(X, y)
    assert savings(own.consultation().advice) == {"a": 7, "b": 0, "c": None}


def test_a_readable_model_that_never_buys_is_not_called_settled():
    class Readable(Own):
        def as_rules(self):
            return self.inner.as_rules()

    advice = clinic(Readable(TREE)).consultation({"a": "p"}).advice
    assert advice.stop_reason.startswith("the model")


@pytest.mark.parametrize("name", ["rules", "rules-veto", "rules-vote", "rules-certified"])
def test_a_released_file_starts_at_the_class_shares(name):
    old = PolicyClassifier.load(RELEASES[0] / "models" / f"{name}.json")
    totals, advice = np.sum(old.model_.counts, axis=0), old.consultation().advice
    assert list(advice.probabilities.values()) == pytest.approx(totals / totals.sum())
    assert None not in savings(advice).values()


@pytest.mark.parametrize("kind", ["rules", "card"])
def test_a_file_keeps_the_patterns_and_is_refused_if_they_are_damaged(kind, tmp_path):
    model(kind).save(path := tmp_path / "model.json")
    again, text = PolicyClassifier.load(path), path.read_text()
    assert again.consultation({"a": "p"}).advice == model(kind).consultation({"a": "p"}).advice
    for field, value in ("labels", 2), ("weights", -1), ("names", "z"), ("rows", [0, 9]):
        document = json.loads(text)
        document["model"]["patterns"][field][0] = value
        path.write_text(json.dumps(document))
        with pytest.raises(InputError, match="is damaged"):
            PolicyClassifier.load(path)


@pytest.mark.parametrize(
    "policy",
    [
        "prune-once",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("auto", "points", "cs-tree", "flowchart", "cs-bayes", "adaptive")
        ),
    ],
)
def test_chances_are_calibrated_partway_on_new_cases(policy):
    """`predict_proba` on what a consultation has bought by then, which a few cases confirm."""
    rng = np.random.default_rng(1)
    (train, labels), (new, truth) = benchmark.echoes(600, rng), benchmark.echoes(3000, rng)
    fitted = PolicyClassifier(policy, benchmark.priced(train, labels)).fit(train, labels)
    bought = fitted.consult(new * np.nan, new)["tests"]
    stages = [[[name in own[:count] for name in "abcdef"] for own in bought] for count in range(3)]
    for shown in *map(np.array, stages), rng.random(new.shape) < 0.5:
        ill = fitted.predict_proba(known := new.where(shown))[:, 0]
        assert fitted.consultation(known[:1]).advice.probabilities["ill"] == pytest.approx(ill[0])
        error = benchmark.calibration_error(pd.DataFrame({"chance": ill, "right": truth == "ill"}))
        assert error < (0.1 if policy == "cs-bayes" else 0.06)
