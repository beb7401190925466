"""`flowchart` on simulated tables whose best tree can be worked by hand."""

import itertools
import json
import sqlite3

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Per, Price, Tradeoff, compare
from policies import ChartSearch, Flowchart, Holdout, Loop, PolicyClassifier
from policies.loop.steering import once
from rulelearn import Condition, InputError, Rule, Vocabulary

ERRORS = {("ill", "well"): 100, ("well", "ill"): 100}
QUICK = {"steer": once, "critic": Holdout(0)}


def fit(X, y, costs, weights=None, **settings):
    """One search on the labels, which these tables give without noise."""
    loop = Flowchart(**QUICK, **settings).loop
    loop = attrs.evolve(loop, bias=attrs.evolve(loop.bias, method="labels"))
    return PolicyClassifier(loop, costs, weights_as=weights and "repeats").fit(
        X, y, sample_weight=weights
    )


def signs(names, copies=10):
    rows = list(itertools.product(["no", "yes"], repeat=len(names))) * copies
    return pd.DataFrame(rows, columns=list(names))


def ill_where(rows):
    return np.where(rows, "ill", "well")


def bought(model, X, **terms):
    priced = list({price.attribute for price in model.fitted_.costs.tests})
    return model.consult(X.assign(**dict.fromkeys(priced)), X, **terms)


def test_it_buys_two_tests_of_which_neither_tells_anything_alone():
    X = signs("abc")
    y = ill_where(X.a != X.b)
    result = bought(fit(X, y, Costs(ERRORS, tests=dict.fromkeys("abc", 10))), X)
    assert (result.prediction == y).all()
    assert (result.spent == 20).all()


def test_a_group_discount_makes_two_tests_cheaper_than_one():
    X = signs("ab").assign(scan=lambda X: np.where(X.a != X.b, "dark", "clear"))
    y = ill_where(X.scan == "dark")
    for second, spent in ((2, 22), (20, 30)):
        prices = [Price("a", 20, second, "blood"), Price("b", 20, second, "blood"), ("scan", 30)]
        assert set(bought(fit(X, y, Costs(ERRORS, tests=prices)), X).spent) == {spent}


def test_a_delayed_test_goes_last_since_it_commits_to_all_that_follows():
    """Alone, a then b costs 4 + 6 / 2; delayed, it costs 10, and b then a costs 6 + 4 / 2."""
    X = signs("ab")
    y, prices = ill_where((X.a == "yes") & (X.b == "yes")), [Price("a", 4, delayed=True), ("b", 6)]
    models = (fit(X, y, Costs(ERRORS, tests=prices, delays=delays)) for delays in (False, True))
    assert [bought(model, X).spent.mean() for model in models] == [7, 8]


def test_one_question_has_an_answer_for_each_action():
    X = pd.DataFrame({"level": np.repeat(np.arange(9), 10)})
    y = ill_where((X.level > 5) | ((X.level > 2) & (X.index % 2 == 0)))
    model = fit(X, y, Costs({**ERRORS, ("*", "review"): 20}, tests={"level": 1}), size=1)
    assert str(model.model_).split("\n")[1:] == [
        "  level <= 2: well",
        "  level > 2 AND level <= 5: review",
        "  level > 5: ill",
    ]


def test_it_asks_what_only_lowers_a_price():
    X = signs(["insured", "scan"])
    prices = [("insured", 1), Price("scan", 5, when="insured = yes"), Price("scan", 80)]
    for budget in (None, 10):
        model = fit(X, ill_where(X.scan == "yes"), Costs(ERRORS, tests=prices), budget=budget)
        assert bought(model, X).spent.tolist() == np.where(X.insured == "yes", 6, 1).tolist()


def test_it_asks_at_the_very_age_where_a_price_changes():
    X = pd.DataFrame({"age": np.repeat(np.arange(100), 2), "scan": ["no", "yes"] * 100})
    prices = [Price("scan", 5, when="age < 37"), Price("scan", 80)]
    model = fit(X, ill_where(X.scan == "yes"), Costs(ERRORS, tests=prices))
    assert bought(model, X).spent.tolist() == np.where(X.age < 37, 5, 0).tolist()


def test_it_tests_only_where_the_amount_is_worth_the_price():
    X = pd.DataFrame({"amount": np.repeat([2, 500], 40), "scan": ["no", "yes"] * 40})
    costs = Costs(dict.fromkeys(ERRORS, Per("amount")), tests={"scan": 10})
    model = fit(X, ill_where(X.scan == "yes"), costs)
    assert bought(model, X).spent.tolist() == [0] * 40 + [10] * 40


def test_the_share_hidden_and_the_score_decide_whether_a_dear_test_pays():
    X = signs("a", 30)
    y, costs = ill_where(X.a == "yes"), Costs(ERRORS, tests={"a": 70})
    settings = {}, {"hidden": 0.5}, {"score": Tradeoff(accuracy=100)}
    assert [fit(X, y, costs, **one).size_ for one in settings] == [0, 1, 1]
    assert fit(X, y, costs, hidden=0.5, vocabulary=Vocabulary(attributes=[])).size_ == 0


def test_a_case_without_a_result_goes_on_where_that_pays():
    rows = [("no", "no")] * 40 + [("no", "yes")] * 70 + [("yes", "no")] * 10 + [("yes", "yes")] * 80
    X = pd.DataFrame(rows, columns=["a", "b"])
    y = ill_where((X.a == "yes") | (X.b == "yes"))
    costs = Costs(ERRORS, tests={"a": 1, "b": 8})
    model = fit(X, y, costs)
    assert model.consultation().advice.order == ("a",)
    assert model.consultation().without("a").advice.order == ("b",)
    assert model.consultation().without("a", "b").advice.prediction == "ill"
    assert fit(X, y, costs, gaps="fail").consultation().without("a").advice.order == ()


def test_it_tells_apart_more_categories_than_one_question_can_name():
    codes = np.arange(400) % 80
    X, y = pd.DataFrame({"zip": [f"z{code}" for code in codes]}), ill_where(codes % 2)
    assert fit(X, y, Costs(ERRORS)).predict(X).tolist() == y.tolist()


def test_a_tiny_noisy_table_is_not_learned_by_heart():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(2045, 4)), columns=list("abcd"))
    y = ill_where((X.a > 0) != (rng.random(len(X)) < 0.15))
    model = PolicyClassifier(Flowchart(critic=Holdout(0)), Costs(ERRORS)).fit(X[:45], y[:45])
    assert model.evaluate(X[45:], y[45:]).cost < 23  # the best possible is 15, and a constant 50


def test_a_comparison_gives_it_the_budget_to_plan_with():
    """Unaware of the budget, it would choose the scan, and then have to guess."""
    X = signs("a", 12).assign(scan=lambda X: X.a)
    y = ill_where(X.scan == "yes")
    X.loc[:3, "a"] = X.a[:4].map({"no": "yes", "yes": "no"})
    costs = Costs(ERRORS, tests={"a": 2, "scan": 4})
    result = compare([Flowchart(**QUICK)], X, y, costs, hide=1, budget=3, folds=2, repeats=1)
    assert result.summary["test_cost"].tolist() == [2]


@pytest.fixture(scope="module")
def ward():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(900, 4)).round(1), columns=["age", "b", "c", "d"])
    X["kind"] = rng.choice(list("pqrstuvw"), len(X))
    y = ill_where(
        X.b + X.c + X.d * (X.age > 0) + X.kind.isin(list("pqr")) + rng.normal(size=900) > 1
    )
    prices = [Price("b", 6, 1, "g"), Price("c", 5, 2, "g", True), Price("kind", 2)]
    prices += [Price("d", 2, when="age > 0.5"), Price("d", 5)]
    return X.mask(rng.random(X.shape) < 0.04), y, prices


@pytest.mark.slow
@pytest.mark.parametrize("delays", [False, True])
@pytest.mark.parametrize(("size", "min_cases", "budget"), [(3, 60, 8), (12, 9, 10), (None, 1, 5)])
def test_size_min_cases_and_budget_hold(ward, size, min_cases, budget, delays):
    X, y, prices = ward
    costs = Costs({("*", "*"): 300}, tests=prices, delays=delays)
    model = fit(X[:300], y[:300], costs, size=size, min_cases=min_cases, budget=budget)
    nodes = model.model_.nodes
    questions = {node.parent for node in nodes[1:]}
    assert 0 < len(questions) == model.size_ <= (size or 100)
    assert min(sum(n.counts) for at, n in enumerate(nodes) if at not in questions) >= min_cases
    lab = X.mask(np.random.default_rng(1).random(X.shape) < 0.3)
    assert 0 < bought(model, lab).spent.max() <= budget
    for test in "bcd":
        case = model.consultation({"age": 0}).without(test)
        while case.advice.order:
            case = case.with_results({name: X.loc[0, name] for name in case.advice.order})
        assert case.advice.spent <= budget


def test_whole_weights_count_as_cases():
    X = signs("a", 1)
    y, costs = ill_where(X.a == "yes"), Costs(ERRORS, tests={"a": 1})
    assert [fit(X, y, costs, [30, n], min_cases=20).size_ for n in (19, 20)] == [0, 1]


@pytest.mark.slow
def test_the_whole_policy_from_the_command_line(ward, cli, tmp_path):
    X, y, _ = ward
    names = "train.csv", "costs.csv", "prices.csv", "model.json"
    train, errors, prices, file = (tmp_path / name for name in names)
    X.assign(state=y)[:300].to_csv(train, index=False)
    errors.write_text("true,predicted,cost\nill,well,100\nwell,ill,100\n")
    prices.write_text("attribute,cost\nb,3\nc,3\nd,60\n")
    flags = "--target", "state", "--costs", errors, "--test-costs", prices, "-o", file
    printed = cli("fit", train, *flags, "--policy", "flowchart", "--set", "size=4").stdout
    model, stored = PolicyClassifier.load(file), json.loads(file.read_text())["model"]
    tested = {test["attribute"] for node in stored["nodes"] for test in node["conditions"]}
    assert {"b", "c"} <= tested <= {"age", "b", "c", "kind"}
    assert all(f"ask {name}" in printed for name in tested)

    held_out = model.evaluate_buying(X[300:], y[300:]).model
    assert model.estimate_.low < held_out.cost_high  # those rows have luck of their own
    assert held_out.cost < min(model.estimate_.high, held_out.baseline_cost)
    blank = model.consultation().advice
    assert blank.probabilities["ill"] == pytest.approx(np.mean(y[:300] == "ill"), abs=1e-5)

    database = sqlite3.connect(":memory:")
    X.to_sql("cases", database, index=False)
    decided = pd.read_sql(cli("export", file, "--to", "sql").stdout, database).prediction
    database.close()
    assert decided.tolist() == model.predict(X).tolist()


@pytest.mark.slow
def test_neither_the_currency_nor_the_workers_change_it(ward):
    X, y, _ = ward

    def outline(unit, jobs):
        costs = Costs({("*", "*"): 100 * unit}, tests=dict.fromkeys("bcd", 3 * unit))
        loop = attrs.evolve(Flowchart().loop, n_jobs=jobs)
        return str(PolicyClassifier(loop, costs).fit(X[:300], y[:300]).model_)

    assert outline(1, None) == outline(0.007, 2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Flowchart(monotone={"a": "ill"}), "cannot honour monotone"),
        (lambda: Flowchart(size=-1), "size"),
        (lambda: Flowchart(budget=-5), "budget"),
        (lambda: Flowchart(budget=5), "no test has a price"),
        (lambda: Flowchart(min_cases=21), "the table has 20 cases"),
        (lambda: Loop(learner=ChartSearch()), "takes a ChartBias"),
        (
            lambda: attrs.evolve(Flowchart().loop, start=[Rule([Condition("a", "=", "no")], 0)]),
            "cannot start from rules",
        ),
    ],
)
def test_what_it_cannot_honour_is_refused_by_name(make, message):
    with pytest.raises(InputError, match=message):
        PolicyClassifier(make()).fit(signs("a"), [0, 1] * 10)
