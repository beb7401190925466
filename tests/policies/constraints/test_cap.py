import json

import attrs
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.base import clone

from benchmarks.error_caps import COSTS, ERROR, trials, world
from evaluators import Costs, Learned, Per
from evaluators.bounds import rules_digest
from policies import Capped, Goal, PolicyClassifier
from policies.constraints.cap.margins import Margins
from policies.loop.guarantees import Guarantees
from rulelearn import Condition, InputError, InputWarning, Rule, RuleSet, encode
from tests.clinic import Given

CAP = {ERROR: 0.05}


def claims(**kinds):
    """A table from kind=(frauds, others)."""
    rows = [
        (kind, label)
        for kind, counts in kinds.items()
        for label, count in zip(ERROR, counts, strict=True)
        for _ in range(count)
    ]
    table = pd.DataFrame(rows, columns=["kind", "y"])
    return table[["kind"]], table["y"]


GRADED = claims(clean=(0, 500), grey=(60, 240), dark=(240, 20))


def fit(table=GRADED, max_rate=CAP, policy="cs-tree", costs=COSTS, **options):
    return PolicyClassifier(policy, costs, max_rate=max_rate, **options).fit(*table)


def actions(model):
    return model.predict(pd.DataFrame({"kind": ["clean", "grey", "dark"]})).tolist()


@pytest.mark.parametrize("policy", ["auto", "cs-tree", "eg2"])
def test_a_cap_gives_the_cheapest_rules_that_keep_it(policy):
    model = fit(policy=policy)
    assert actions(model) == ["pay", "fraud", "fraud"]
    (bound,) = model.certificate_.bounds
    assert (model.certificate_.status, bound.errors, bound.cases) == ("met", 0, 150)
    assert bound.bound == pytest.approx(1 - 0.05 ** (1 / 150))


def test_a_cap_that_does_not_bind_changes_nothing():
    assert fit(max_rate=None).certificate_ is None
    assert actions(fit(max_rate=None)) == actions(fit(max_rate={ERROR: 0.4}))


def test_the_denominator_matters():
    of_class, of_all = (fit(max_rate={ERROR: 0.1}, rate_of=of) for of in ("class", "all"))
    assert (actions(of_class)[1], actions(of_all)[1]) == ("fraud", "pay")
    assert of_all.certificate_.bounds[0].cases == 530
    assert "10% of all cases" in str(of_all.certificate_)
    assert "10% of all true fraud cases" in str(of_class.certificate_)


def test_more_rows_are_held_out_when_the_cap_needs_them():
    certificate = fit(max_rate={ERROR: 0.02}, confidence=0.99).certificate_
    assert (certificate.status, certificate.bounds[0].cases) == ("met", 228)


def test_too_few_cases_says_how_many_are_needed():
    with pytest.warns(InputWarning, match="has 300 true fraud cases.*333: 299 to test on"):
        model = fit(max_rate={ERROR: 0.01})
    assert (model.certificate_.status, model.certificate_.met) == ("too few cases", False)
    assert (model.certificate_.fallback, set(actions(model))) == ("fraud", {"fraud"})
    assert "not certified as capped at 1%" in str(model.certificate_)
    with pytest.warns(InputWarning, match="760 true pay cases, which is enough"):
        fit(max_rate={ERROR: 0.01, ERROR[::-1]: 0.1})
    assert fit(claims(clean=(0, 500), dark=(333, 0)), {ERROR: 0.01}).certificate_.met


def test_a_constant_that_cannot_err_is_not_called_met():
    with pytest.warns(InputWarning, match="not met.*always predicts fraud"):
        model = fit(claims(clean=(100, 300), grey=(100, 300), dark=(100, 300)))
    assert model.certificate_.status == "not met"


def test_several_caps_hold_together():
    both = {ERROR: 0.05, ERROR[::-1]: 0.1}
    model = fit(max_rate=both, costs=Costs({("*", "*"): 1, ("*", "review"): 0.6}))
    assert actions(model) == ["pay", "review", "fraud"]
    assert [bound.holds for bound in model.certificate_.bounds] == [True, True]
    with pytest.warns(InputWarning, match="not certified, and may break a cap"):
        assert fit(max_rate=both).certificate_.status == "not met"


def test_costs_per_row_and_other_currencies_and_labels():
    X, y = GRADED
    costs = Costs({ERROR: Per("sum"), ERROR[::-1]: 2})
    named = [Rule([Condition("kind", "=", kind)], "pay") for kind in ("clean", "grey")]
    rules = RuleSet(named, "fraud", ERROR[::-1])
    for amount, grey in (2, "pay"), (20, "fraud"):
        table = X.assign(sum=amount), y
        model = fit(table, {ERROR: 0.4}, Given(rules), costs)
        assert model.predict(table[0][X["kind"] == "grey"])[0] == grey
    assert fit(costs=Costs({("*", "*"): 1e-6})).certificate_ == fit().certificate_
    numbered = fit((X, (y == "fraud") * 7), {("7", 0): 0.05}, costs=None)
    assert actions(numbered) == [0, 7, 7]


def test_locked_rules_keep_their_action():
    locked = Rule([Condition("kind", "=", "grey")], "pay", locked=True)
    rules = RuleSet([locked, Rule([Condition("kind", "=", "dark")], "fraud")], "pay", ERROR[::-1])
    with pytest.warns(InputWarning, match="not met"):
        fit(policy=Given(rules))
    unlocked = rules.with_rules(attrs.evolve(rule, locked=False) for rule in rules.rules)
    assert fit(policy=Given(unlocked)).certificate_.met


@pytest.mark.parametrize(("gaps", "decision"), [("least-risk", "fraud"), ("fail", "pay")])
def test_a_relabelled_rule_has_its_gaps_chosen_again(gaps, decision):
    class Tempted:
        def learn(self, problem, rng):
            grey, dark = (Condition("kind", "=", kind) for kind in ("grey", "dark"))
            rules = [Rule([grey], "pay"), Rule([dark], "fraud")]
            return Learned(RuleSet(rules, "pay", problem.actions))

    Tempted.gaps = gaps
    model = fit(policy=Tempted())
    assert actions(model) == ["pay", "fraud", "fraud"]
    assert model.predict(pd.DataFrame({"kind": [None]}))[0] == decision
    assert model.certificate_.met


def test_the_certificate_and_the_estimate_are_of_the_final_rules_on_the_held_out_rows():
    X, y = claims(clean=(4, 500), grey=(60, 240), dark=(240, 20), blank=(30, 10))
    X, seen = X.mask(X == "blank"), set()

    class PaysOnGaps:
        def learn(self, problem, rng):
            seen.update(problem.positions.tolist())
            rule = Rule([Condition("kind", "!=", "clean")], "fraud")
            return Learned(RuleSet([rule], "pay", problem.actions))

    model, held = fit((X, y), policy=PaysOnGaps()), ~X.index.isin(list(seen))
    decided, truth = model.predict(X[held]), y[held]
    assert str(model.model_.rules[0]) == "IF kind != clean or missing THEN fraud"
    assert model.certificate_.met
    assert model.certificate_.digest == rules_digest(model.model_)
    assert model.certificate_.bounds[0].errors == ((truth == "fraud") & (decided == "pay")).sum()
    assert model.estimate_.cost == pytest.approx((decided != truth).mean())
    assert model.estimate_.constant == pytest.approx((y == "fraud").mean())


@pytest.fixture
def same_split(monkeypatch):
    """The rows keep their places, so that a changed table has the same ones held out."""
    monkeypatch.setattr("evaluators.Problem.in_order", lambda problem, columns: problem)


@pytest.mark.usefixtures("same_split")
def test_a_list_that_passes_is_not_returned_if_a_rule_has_too_few_cases_in_the_whole_table():
    seen = set()

    class Spy:
        guarantees = Guarantees(min_cases=400)

        def learn(self, problem, rng):
            seen.update(problem.positions.tolist())
            rule = Rule([Condition("kind", "=", "clean")], "pay")
            return Learned(RuleSet([rule], "fraud", problem.actions))

    X, y = GRADED
    assert fit(policy=Spy()).certificate_.met
    held = ~X.index.isin(list(seen))
    with pytest.warns(InputWarning, match="not met"):
        model = fit((X.mask(pd.DataFrame({"kind": held}), "grey"), y), policy=Spy())
    assert model.history_["passed"].tolist() == [True]
    assert not model.model_.rules
    assert model.estimate_.cost == pytest.approx((y == "pay").mean())


def test_margins_only_ever_shrink_the_dangerous_region():
    place = world("smooth", 500)
    rules = PolicyClassifier("eg2").fit(*place.draw(500, np.random.default_rng(0))).fitted_.rules()
    cases = encode(place.X)
    moved = [Margins(cases).widened(rules, ["pay"], margin) for margin in (0, 0.05, 0.2)]
    paid = np.array([one.predict(cases) == rules.actions.index("pay") for one in moved])
    assert (moved[0].predict(cases) == rules.predict(cases)).all()
    assert (paid[1:] <= paid[:-1]).all()
    assert (np.diff(paid.sum(axis=1)) < 0).all()


def test_the_inner_policy_never_sees_a_held_out_row():
    seen = set()

    class Spy:
        def learn(self, problem, rng):
            seen.update(problem.positions.tolist())
            rule = Rule([Condition("kind", "=", "clean")], "pay")
            return Learned(RuleSet([rule], "fraud", problem.actions))

    tested = fit(policy=Spy()).certificate_.bounds[0].cases
    assert (GRADED[1].drop(index=list(seen)) == "fraud").sum() == tested


@pytest.mark.usefixtures("same_split")
@pytest.mark.parametrize("rate_of", ["class", "all"])
def test_held_out_rows_do_not_shape_what_the_inner_policy_is_given(rate_of):
    seen = []

    class Spy:
        def learn(self, problem, rng):
            seen.append(problem)
            rule = Rule([Condition("kind", "=", "clean")], "pay")
            return Learned(RuleSet([rule], "fraud", problem.actions))

    def given(X, y):
        seen.clear()
        model = fit((X, y), policy=Spy(), costs=Costs({ERROR: 3, ERROR[::-1]: 1}), rate_of=rate_of)
        rows = seen[0]
        labels = np.array(rows.classes)[rows.labels]
        kinds = np.array(rows.schema["kind"].values)[rows.cases.column("kind")]
        assert (labels == y[rows.positions]).all()
        assert (kinds == X["kind"][rows.positions]).all()
        assert rows.matrix[rows.classes.index("fraud"), rows.actions.index("pay")] == 3
        assert actions(model) == ["pay", "fraud", "fraud"]
        return rows.schema, rows.classes, rows.positions.tolist()

    X, y = GRADED
    before = given(X, y)
    changed = ~X.index.isin(before[2]) & (X["kind"] != "clean")
    X = X.mask(changed.to_frame("kind"), "brand new")
    if rate_of == "all":  # enough frauds to make them the table's most frequent class
        more = ~X.index.isin(before[2]) & (X.index % 4 > 0)
        X, y = X.mask(pd.DataFrame({"kind": more}), "brand new"), y.mask(more, "fraud")
        assert y.mode()[0] == "fraud"
    assert given(X, y) == before


def test_the_certificate_is_stored_and_dropped_by_any_edit(tmp_path):
    model, path = fit(confidence=0.9), tmp_path / "model.json"
    model.save(path)
    loaded = PolicyClassifier.load(path)
    assert loaded.certificate_ == model.certificate_ == clone(loaded).fit(*GRADED).certificate_
    assert loaded.with_default("fraud").certificate_ is None
    assert loaded.with_rules(loaded.to_text(), *GRADED).certificate_ is None
    document = json.loads(path.read_text())
    document["model"]["rules"][0]["conditions"][0]["op"] = "!="
    path.write_text(json.dumps(document))
    with pytest.warns(InputWarning, match="certificate is void"):
        assert PolicyClassifier.load(path).certificate_ is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_rate": {ERROR: 0}}, "above 0"),
        ({"max_rate": {ERROR: 5}}, "0.01 for 1%"),
        ({"max_rate": {ERROR: "1%"}}, "0.01 for 1%"),
        ({"max_rate": 0.05}, "max_rate takes"),
        ({"max_rate": {"fraud": 0.05}}, "max_rate takes"),
        ({"max_rate": [0.05]}, "max_rate takes"),
        ({"max_rate": {("fruad", "pay"): 0.05}}, "did you mean fraud"),
        ({"max_rate": {("pay", "pay"): 0.05}}, "no error"),
        ({"max_rate": {ERROR: 0.05, ("Fraud", "pay"): 0.1}}, "repeated"),
        ({"confidence": 95}, "confidence must be"),
        ({"rate_of": "rows"}, "rate_of must be"),
        ({"max_rate": None, "confidence": 0.9}, "needs a cap"),
        ({"policy": "cs-bayes"}, "certifies a rule list"),
        ({"policy": Goal(min_accuracy=0.9)}, "cannot also honour a goal"),
        ({"table": (*GRADED, np.arange(1060) % 2 + 1)}, "sample weights"),
    ],
)
def test_what_cannot_be_honoured_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        fit(**options)


def test_capped_is_an_ordinary_policy():
    model = PolicyClassifier(Capped(CAP, policy="cs-tree", held_out=0.3, steps=1)).fit(*GRADED)
    assert model.certificate_.bounds[0].cases == 90
    assert model.history_["passed"].iloc[0]


@pytest.mark.slow
def test_a_cap_breaks_no_more_often_than_the_confidence_allows():
    # The tempting rule is just over the cap, and a low confidence makes breaches countable.
    options = {"policy": "cs-tree", "confidence": 0.8}
    runs = pd.DataFrame(trials(world("edge", 3_000), 600, 0.05, 40, 0, **options))
    assert runs["broken"].sum() <= binom.ppf(0.99, 40, 0.2)
    assert not (runs["broken"] & ~runs["met"]).any()
    assert runs["met"].sum() > runs["broken"].sum()


def test_the_model_is_of_use_when_the_data_permits():
    place = world("smooth", 3_000)
    runs = pd.DataFrame(trials(place, 2_000, 0.05, 5, 0, policy="cs-tree"))
    assert runs["met"].all()
    assert runs["cost"].mean() < 0.75 * (1 - place.chances.mean())


def test_the_command_line(cli):
    GRADED[0].assign(y=GRADED[1].replace("fraud", "f:x=1")).to_csv("claims.csv", index=False)
    start = ["fit", "claims.csv", "--target", "y", "--policy", "cs-tree"]
    printed = cli(
        *start, "--max-rate", "f:x=1:pay=5%", "--confidence", "90%", "-o", "m.json"
    ).stdout
    assert "Error cap: met, at 90% confidence." in printed
    assert 'erred on 0 of 150 held-out true "f:x=1" cases: upper bound 1.523%' in printed
    assert cli("show", "m.json").stdout == printed
    stored = json.loads(cli("show", "m.json", "--json").stdout)["certificate"]
    assert (stored["met"], stored["bounds"][0]["max_rate"]) == (True, 0.05)
    few = cli(*start, "--max-rate", "f:x=1:pay=0.001", "--rate-of", "all", "--json")
    assert json.loads(few.stdout)["certificate"]["bounds"][0]["needed"] == 2995
    assert "too few cases" in few.stderr
    for flags, message in [
        (["--max-rate", "pay=1%"], "TRUE:PREDICTED=RATE"),
        (["--max-rate", "f:x=1:pay=5"], "such as 0.05 or 5%"),
        (["--confidence", "0.9"], "need a cap"),
    ]:
        assert message in cli(*start, *flags, status=2).stderr
