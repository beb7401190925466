import functools
import json
import math
import pickle
import warnings

import attrs
import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta, binom
from sklearn.base import clone

from benchmarks.error_caps import COSTS, ERROR, PRICED, priced_trials, ward
from evaluators import Costs, Learned, Price
from policies import Adaptive, Auto, Capped, CrossValidation, Flowchart, Goal, PolicyClassifier
from policies.loop.steering.strategies import once
from policies.registry import resolve
from policies.testcost.bayes.naive import NaiveBayes
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition, InputError, InputWarning, RuleSet, Scorecard

CAP = {ERROR: 0.15}
WARD = ward(2_000)
X, Y = WARD.draw(1_000, np.random.default_rng(0))
X, Y = X.reset_index(drop=True), pd.Series(Y)
BLANK = X.assign(**dict.fromkeys("bcde", np.nan))
pytestmark = pytest.mark.filterwarnings("error::rulelearn.InputWarning")


def fit(policy="cs-tree", costs=PRICED, max_rate=CAP, **options):
    return PolicyClassifier(policy, costs, max_rate=max_rate, **options).fit(X, Y)


fitted = functools.cache(fit)


@attrs.frozen
class Cut:
    """A researcher's own model: it buys b, and pays below a cut."""

    cut: float
    pay: int

    def predict(self, cases):
        return np.where(cases.column("b") < self.cut, self.pay, 1 - self.pay)

    def request(self, cases, offer):
        return offer.available & np.equal(cases.schema.names, "b")


@attrs.frozen
class Cutter:
    hidden: float = 1.0
    budget: float | None = None
    given: list = attrs.field(factory=list, eq=False)

    def learn(self, problem, rng):
        self.given.append((self.hidden, self.budget))
        models = [Cut(cut, problem.actions.index("pay")) for cut in np.linspace(-2, 2, 21)]
        return Learned(min(models, key=lambda m: problem.outcome(m.predict(problem.cases)).cost))


class Spy:
    def __init__(self, policy):
        self.policy, self.seen = resolve(policy), set()

    def learn(self, problem, rng):
        self.seen.update(problem.positions.tolist())
        return self.policy.learn(problem, rng)


@pytest.mark.parametrize(
    ("policy", "kind"),
    [
        ("cs-tree", Tree),
        ("cs-bayes", NaiveBayes),
        (Cutter(), Cut),
        pytest.param("prune-once", RuleSet, marks=pytest.mark.slow),
        pytest.param("icet", Tree, marks=pytest.mark.slow),
        pytest.param("auto", RuleSet, marks=pytest.mark.slow),
        pytest.param("points", Scorecard, marks=pytest.mark.slow),
        pytest.param(Adaptive(depth=2), object, marks=pytest.mark.slow),
    ],
)
def test_the_certificate_counts_the_errors_of_consulting_the_held_out_rows(policy, kind):
    spy = Spy(policy)
    model = fit(spy, budget=0.1)
    held = ~X.index.isin(list(spy.seen))
    result, truth = model.consult(BLANK[held], X[held], budget=0.1), Y[held]
    errors = ((truth == "fraud") & (result["prediction"] == "pay")).sum()
    (bound,), cases = model.certificate_.bounds, (truth == "fraud").sum()
    assert isinstance(model.model_, kind)
    assert (model.certificate_.status, bound.errors, bound.cases) == ("met", errors, cases)
    assert bound.bound == pytest.approx(beta.ppf(0.95, errors + 1, cases - errors))
    total = (result["prediction"] != truth).mean() + result["spent"].mean()
    assert total == pytest.approx(model.history_.query("passed")["held_out_cost"].min())
    assert total - 1e-9 <= model.estimate_.cost < total + 0.05
    assert total < (Y == "pay").mean()
    assert model.estimate_.tests == pytest.approx(result["spent"].mean())
    assert 0 < result["spent"].max() <= 0.1 + 1e-9


@pytest.mark.parametrize(("budget", "price"), [(None, 0.05), (0.03, 0.02)])
def test_the_counts_agree_with_a_consultation_by_hand(budget, price):
    seen = set()

    class Sheet:
        """Pay if b is low, or else if c is very low. A case that stops at c is not paid."""

        def learn(self, problem, rng):
            seen.update(problem.positions.tolist())
            pay, fraud = (problem.actions.index(label) for label in ("pay", "fraud"))
            steps = [(0, "b", "<=", 0, pay), (0, "b", ">", 0, fraud)]
            steps += [(2, "c", "<=", -1, pay), (2, "c", ">", -1, fraud)]
            nodes = [Node(at, [Condition(*test)], action, (1, 1)) for at, *test, action in steps]
            return Learned(Tree([Node(-1, (), fraud, (1, 1)), *nodes], problem.actions))

    model = fit(Sheet(), max_rate={ERROR: 0.4}, budget=budget)
    nodes, errors, bills = model.model_.nodes, 0, []
    for row in X.index.difference(list(seen)):
        place, bill = 0, 0
        while below := [n for n, node in enumerate(nodes) if node.parent == place]:
            test = nodes[below[0]].conditions[0]
            if bill + (cost := {"b": 0.02, "c": 0.03}[test.attribute]) > (budget or 1):
                break
            place, bill = below[int(X.at[row, test.attribute] > test.value)], bill + cost
        errors += (Y[row], model.model_.actions[nodes[place].action]) == ERROR
        bills.append(bill)
    assert model.certificate_.bounds[0].errors == errors > 0
    assert (model.estimate_.tests, max(bills)) == pytest.approx((np.mean(bills), price))
    assert nodes[0].counts == ((Y == "pay").sum(), (Y == "fraud").sum())


@pytest.mark.slow
@pytest.mark.parametrize("costs", [PRICED, COSTS], ids=["priced", "unpriced"])
def test_a_flowchart_stays_a_tree_within_its_limits(costs, tmp_path):
    budget = 0.1 if costs.tests else None
    policy = Flowchart(size=4, min_cases=60, steer=once, critic=CrossValidation(2))
    model = fit(policy, costs, budget=budget)
    tree, prices = model.model_, {price.attribute: price.cost for price in costs.tests}
    assert model.certificate_.met
    assert 0 < tree.size <= 4
    for leaf in set(range(len(tree.nodes))) - {node.parent for node in tree.nodes}:
        path, place = [], leaf
        while place:
            path, place = [*path, *tree.nodes[place].conditions], tree.nodes[place].parent
        cases = len(X.query(" and ".join(f"{c.attribute} {c.op} {c.value}" for c in path)))
        assert cases == sum(tree.nodes[leaf].counts) >= 60
        assert sum(prices.get(name, 0) for name in {c.attribute for c in path}) <= 0.1 + 1e-9
    model.save(tmp_path / "model.json")
    loaded = PolicyClassifier.load(tmp_path / "model.json")
    assert loaded.certificate_ == model.certificate_
    assert loaded.to_mermaid() == model.to_mermaid()
    loaded.consultation()  # its own paths keep the budget, so there is nothing to warn of


@pytest.mark.slow
def test_prices_that_depend_on_the_case_are_billed_as_certified(tmp_path):
    prices = [Price("b", 0.002), Price("d", 0.3, when="b > 1"), Price("d", 0.02), Price("c", 0.03)]
    model = fit(spy := Spy("auto"), Costs(COSTS.errors, tests=prices), budget=0.2)
    model.save(tmp_path / "model.json")
    held, loaded = ~X.index.isin(list(spy.seen)), PolicyClassifier.load(tmp_path / "model.json")
    result = loaded.consult(BLANK.assign(e=X["e"])[held], X[held], budget=0.2)
    errors = ((Y[held] == "fraud") & (result["prediction"] == "pay")).sum()
    assert (loaded.certificate_.status, loaded.certificate_.bounds[0].errors) == ("met", errors)
    assert loaded.estimate_.tests == pytest.approx(result["spent"].mean())
    assert any("d" in tests for tests in result["tests"])


def test_less_is_bought_when_less_is_hidden():
    bills = [fit(Cutter(), hidden=share).estimate_.tests for share in (0, 0.5, 1)]
    assert bills == [0, pytest.approx(0.01, abs=0.002), pytest.approx(0.02)]


@pytest.mark.slow
def test_a_priced_cap_breaks_no_more_often_than_the_confidence_allows():
    # A low confidence makes breaches countable.
    options = {"policy": "cs-bayes", "confidence": 0.7, "hidden": 0.6, "budget": 0.1}
    runs = pd.DataFrame(priced_trials(WARD, 500, 0.1, 24, 0, **options))
    assert runs["broken"].sum() <= binom.ppf(0.95, 24, 0.3)
    assert runs["met"].mean() > 0.7
    assert runs["cost"].mean() < 0.8 * (1 - WARD.chances.mean())


@pytest.mark.parametrize(
    ("own", "options", "terms"),
    [
        ({}, {}, (1, None)),
        ({"hidden": 0.5, "budget": 0.1}, {}, (0.5, 0.1)),
        ({"budget": 0.1}, {"hidden": 0.5, "budget": 0.1}, (0.5, 0.1)),
        ({}, {"hidden": 0.5, "budget": 0.1}, (0.5, 0.1)),
    ],
)
def test_the_terms_are_those_given_or_the_policys_own(own, options, terms):
    for make in (
        lambda policy: fit(policy, **options),
        lambda policy: fit(Capped(CAP, policy=policy, **options), max_rate=None),
        lambda policy: fit(Capped(CAP, policy=policy), max_rate=None, **options),
    ):
        found = make(policy := Cutter(**own)).certificate_.terms
        assert {(found.hidden, found.budget)} == set(policy.given) == {terms}


def test_without_a_cap_the_terms_are_the_policys_settings():
    for wrap in (lambda policy: policy), functools.partial(Goal, min_accuracy=0.5):
        model = fit(wrap(policy := Cutter()), max_rate=None, hidden=0.5, budget=0.1)
        assert set(policy.given) == {(0.5, 0.1)}
        assert "hidden=0.5, budget=0.1" in model.fitted_.policy
    assert fit(budget=math.inf).certificate_.terms.budget is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": COSTS, "hidden": 0.5}, r"hidden \(--hide\) is about buying tests, but no test"),
        ({"costs": COSTS, "budget": 1}, "budget .* no test has a price"),
        ({"costs": COSTS, "policy": "auto", "max_rate": None, "hidden": 1}, "no test has a price"),
        ({"costs": COSTS, "policy": Capped(CAP, budget=1), "max_rate": None}, "no test has a"),
        ({"policy": Auto(hidden=0.3), "hidden": 0.5}, "0.5, but the policy's own hidden is 0.3"),
        ({"policy": Cutter(budget=1), "budget": math.inf}, "the policy's own budget is 1"),
        ({"policy": Capped(CAP, budget=1), "max_rate": None, "budget": 2}, "own budget is 1"),
        ({"max_rate": None, "hidden": 0.5}, "CostTree.* has no setting hidden"),
        ({"max_rate": None, "policy": "auto", "budget": 1}, "has no setting budget"),
        ({"hidden": 40}, "hidden must be a number from 0 to 1"),
        ({"budget": -1}, "budget must be a number of at least 0"),
        ({"budget": "1"}, "budget must be a number of at least 0"),
    ],
)
def test_terms_that_cannot_be_honoured_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        fit(**options)


def test_a_budget_that_buys_nothing_leaves_a_constant_of_the_same_kind():
    table = X.drop(columns="a"), Y
    with pytest.warns(InputWarning, match="not met.*Budget: 0.005 per case.*always predicts fraud"):
        model = PolicyClassifier("cs-tree", PRICED, max_rate=CAP, budget=0.005).fit(*table)
    assert (model.model_.size, model.estimate_.tests) == (0, 0)
    assert set(model.consult(BLANK, X, rounds=1)["prediction"]) == {"fraud"}  # and no warning
    with pytest.warns(InputWarning, match="too few cases"):
        assert fit("cs-bayes", max_rate={ERROR: 0.001}).certificate_.fallback == "fraud"
    with pytest.warns(InputWarning, match="This model is not certified, and may break a cap"):
        assert fit("cs-bayes", max_rate={ERROR: 0.02, ERROR[::-1]: 0.02}).model_.priors


def test_the_certificate_states_every_term(tmp_path):
    prices = [Price("b", 0.02, 0.01, "blood"), Price("c", 0.03, 0.02, "blood", delayed=True)]
    prices += [Price("d", 0.2, when="a > 1"), Price("d", 0.08)]
    model = fit(costs=Costs(COSTS.errors, tests=prices, delays=True), hidden=0.5, budget=0.15)
    assert str(model.certificate_).split("\n")[3:] == [
        "  The cap is on the whole consultation. It holds only on these terms:",
        "    Hidden at first: 50% of the priced values, at random.",
        "    Budget: 0.15 per case.",
        "    Tests are ordered in turn, not as a batch; a delayed one commits to all that may "
        "follow it.",
        "    Prices: b 0.02, or 0.01 after another of blood; c 0.03, or 0.02 after another of "
        "blood, delayed; d 0.2 when a > 1; d 0.08.",
    ]
    terms = json.loads(json.dumps(model.certificate_.as_dict()))["terms"]
    assert [price["when"] for price in terms.pop("prices")] == [None, None, "a > 1", None]
    assert terms == {"hidden": 0.5, "budget": 0.15, "delays": True, "batch": False}
    model.save(tmp_path / "model.json")
    loaded = PolicyClassifier.load(tmp_path / "model.json")
    assert loaded.certificate_ == model.certificate_ == clone(loaded).fit(X, Y).certificate_
    loaded.evaluate_buying(X, Y, hide=0.5, budget=0.15)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda m: m.consult(BLANK, X), "a budget of 0.1, and here has no budget"),
        (lambda m: m.consult(BLANK, X, budget=0.1, rounds=1), "ordered in turn"),
        (lambda m: m.consult(BLANK.assign(b=X["b"]), X, budget=0.1), "100.0% .* not 75.0%"),
        (lambda m: m.consultation(budget=0.05), "here has a budget of 0.05"),
        (lambda m: m.consultation(budget=0.1, batch=True), "ordered in turn"),
        (lambda m: m.evaluate_buying(X, Y, budget=0.1, hide=0.5), "not 50.0%"),
        (lambda m: m.evaluate_buying(X, Y, budget=0.1, costs=Costs(tests={"b": 1})), "other test"),
        (lambda m: m.predict(BLANK), "use consult"),
        (lambda m: m.evaluate(BLANK, Y), "use consult"),
    ],
)
def test_use_on_other_terms_warns(use, message):
    with pytest.warns(InputWarning, match=f"the error cap may not hold here: .*{message}"):
        use(fitted("cs-bayes", budget=0.1))


def test_use_on_the_same_terms_does_not_warn():
    model = fitted("cs-bayes", budget=0.1)
    model.consultation(budget=0.1)
    model.evaluate_buying(X, Y, budget=0.1, costs=Costs(tests=PRICED.tests))
    model.predict(X.assign(e=np.nan))  # it has no use for e
    tree = fit(costs=Costs(COSTS.errors, tests={"b": 0.02, "e": 9}), budget=0.05)
    tree.consultation()  # no path costs as much as the budget
    with pytest.warns(InputWarning, match="here has a budget of 0.01"):
        tree.consultation(budget=0.01)


def _other_action(model):
    for node in model["nodes"]:
        node["action"] = 1 - node["action"]


def _dearer(matrix):
    matrix[0][1] *= 2


@pytest.mark.parametrize(
    ("policy", "change"),
    [
        ("cs-tree", _other_action),
        ("cs-tree", lambda model: model["nodes"][1]["conditions"][0].update(value=-9.0)),
        ("cs-bayes", lambda model: _dearer(model["matrix"])),
        ("cs-bayes", lambda model: model.update(buy="nothing")),
        ("cs-bayes", lambda model: model["likelihoods"][1].reverse()),
        *(
            pytest.param(*slow, marks=pytest.mark.slow)
            for slow in [
                ("auto", lambda model: model["rules"][0]["conditions"][0].update(value=-9.0)),
                ("points", lambda model: _dearer(model["losses"]["fixed"])),
                ("points", lambda model: model["cells"].pop()),
                (Adaptive(depth=2), lambda model: model.update(depth=1)),
            ]
        ),
    ],
)
def test_a_change_to_what_decides_or_buys_voids_the_certificate(policy, change, tmp_path):
    model, path = fitted(policy, budget=0.1), tmp_path / "model.json"
    model.save(path)
    assert PolicyClassifier.load(path).certificate_ == model.certificate_
    assert pickle.loads(pickle.dumps(model)).certificate_.covers(model.model_)
    document = json.loads(path.read_text())
    change(document["model"])
    path.write_text(json.dumps(document))
    with pytest.warns(InputWarning, match="certificate is void"):
        assert PolicyClassifier.load(path).certificate_ is None


def test_an_edit_or_another_model_is_not_covered():
    tree, own = fitted("cs-tree", budget=0.1), fit(Cutter())
    assert tree.with_rules(tree.to_text()).certificate_ is None
    assert not tree.certificate_.covers(tree.model_.as_rules())
    assert own.certificate_.covers(attrs.evolve(own.model_))
    assert not own.certificate_.covers(attrs.evolve(own.model_, cut=9))


@pytest.mark.parametrize("policy", ["cs-tree", "cs-bayes"])
def test_a_model_is_in_the_codes_of_the_whole_table(policy):
    """Here the rows learned from lack some categories, and order the classes otherwise."""
    rng = np.random.default_rng(0)
    y = pd.Series(["fraud", "pay"] * 200 + ["pay"])
    kinds = np.where(y == "fraud", "dark", "light").astype(object)
    kinds[rng.choice(len(y), 12)] = list("abcdefghijkl")
    table, costs = pd.DataFrame({"kind": kinds}), Costs(COSTS.errors, tests={"kind": 0.1})
    with pytest.warns(UserWarning, match="likely leak"):
        model = PolicyClassifier(policy, costs, max_rate=CAP).fit(table, y)
    lab = pd.DataFrame({"kind": ["dark", "light"]})
    assert model.consult(lab.mask(lab.notna()), lab)["prediction"].tolist() == ["fraud", "pay"]
    assert (model.predict_proba(lab).diagonal() > 0.9).all()


def test_the_command_line(cli):
    X.assign(y=Y).to_csv("ward.csv", index=False)
    X.assign(b=np.nan).to_csv("blank.csv", index=False)
    prices = pd.DataFrame(
        [(p.attribute, p.cost) for p in PRICED.tests], columns=["attribute", "cost"]
    )
    prices.to_csv("prices.csv", index=False)
    prices.assign(cost=1).to_csv("dear.csv", index=False)
    start = [
        "fit",
        "ward.csv",
        "--target",
        "y",
        "--policy",
        "cs-bayes",
        "--test-costs",
        "prices.csv",
    ]
    terms = ["--hide", "50%", "--budget", "0.1"]
    with warnings.catch_warnings(action="default"):
        printed = cli(*start, "--max-rate", "fraud:pay=15%", *terms, "-o", "m.json").stdout
        assert "Error cap: met" in printed
        assert "Prices: b 0.02; c 0.03; d 0.08; e 0.01." in printed
        assert cli("show", "m.json").stdout == printed
        stored = json.loads(cli("show", "m.json", "--json").stdout)["certificate"]["terms"]
        assert (stored["hidden"], stored["budget"]) == (0.5, 0.1)
        assert not cli("evaluate", "m.json", "ward.csv", *terms).stderr
        assert not cli("consult", "m.json", "--budget", "0.1").stderr
        assert "here has no budget" in cli("consult", "m.json").stderr
        assert "other test prices" in cli("consult", "m.json", "--test-costs", "dear.csv").stderr
        assert "use consult" in cli("predict", "m.json", "blank.csv").stderr
        assert "no setting hidden (--hide)" in cli(*start, *terms, status=2).stderr
