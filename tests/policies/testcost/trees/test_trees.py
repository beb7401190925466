import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from evaluators import Costs, Per, Price, Problem
from evaluators.buying.driver import consult
from policies import CostTree, CsId3, Eg2, Icet, Idx, PolicyClassifier
from policies.testcost.trees.growing import Grower, pessimistic_errors
from policies.testcost.trees.icet import Genes, gray_fractions
from rulelearn import InputError, encode
from tests.tables import COSTS, ERRORS, table_p, table_s

TREES = [CostTree(), Eg2(), CsId3(), Idx(), Icet(population=6, generations=2)]
every_tree = pytest.mark.parametrize("policy", TREES, ids=lambda policy: type(policy).__name__)


def counted(names, *groups):
    """A table from (how many, values..., class) groups."""
    rows = [group[1:] for group in groups for _ in range(group[0])]
    table = pd.DataFrame(rows, columns=[*names, "y"])
    return table.drop(columns="y"), table["y"]


def outline(policy, table, costs):
    return str(PolicyClassifier(policy, costs).fit(*table).model_).split("\n")


def mixed(seed, rows=300):
    """Three classes over every kind of column, with gaps."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "hue": rng.choice(list("rgb"), rows),
            "size": rng.normal(size=rows).round(2),
            "flag": pd.array(rng.random(rows) < 0.5, dtype="boolean"),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(99, size=rows), "D"),
        }
    )
    level = (X["hue"] == "r") * 1 + (X["size"] > 0) + X["flag"] + (X["day"].dt.month > 2)
    y = np.array(["low", "low", "mid", "high", "high"])[level.astype(int)]
    return X.mask(rng.random(X.shape) < 0.1), y


MIXED_PRICES = [
    Price("hue", 3, 1, "g"),
    Price("size", 4, 2.5, "g", delayed=True),
    Price("flag", 0.5),
    Price("day", 2),
]
MIXED_COSTS = Costs({("*", "*"): 100, ("*", "refer"): 45}, tests=MIXED_PRICES)

# Errors cost 100. With no test, 8 bad cases are missed: 800.
WORKED = counted(
    "AB",
    (6, "a1", "b1", "bad"),
    (2, "a1", "b2", "ok"),
    (10, "a2", "b1", "ok"),
    (2, "a2", "b2", "bad"),
)


@pytest.mark.parametrize(
    ("a", "b", "lines"),
    [
        # A leaves 2 + 2 errors, saving 400 for 20 tests. B saves nothing at the root, then 200
        # for 8 tests under a1 and 200 for 12 tests under a2.
        (20, 0, ["start: ok"]),
        (19, 25, ["start: ok", "  A = a1: bad", "  A = a2: ok"]),
        (
            19,
            20,
            ["start: ok", "  A = a1: bad", "    B = b1: bad", "    B = b2: ok", "  A = a2: ok"],
        ),
    ],
)
def test_cs_tree_splits_while_errors_saved_exceed_tests(a, b, lines):
    assert outline("cs-tree", WORKED, Costs({("*", "*"): 100}, tests={"A": a, "B": b})) == lines


def test_a_discount_earned_on_the_path_counts():
    prices = [Price("A", 19, group="g"), Price("B", 25, 16, "g")]
    assert len(outline("cs-tree", WORKED, Costs({("*", "*"): 100}, tests=prices))) == 7


def test_splits_and_leaves_agree_on_the_cost_axis():
    X, y = counted(
        "BA", (6, "1", "1", "bad"), (4, "0", "1", "bad"), (4, "0", "1", "ok"), (6, "0", "0", "ok")
    )
    model = PolicyClassifier(CostTree(max_depth=1), COSTS).fit(X, y)
    assert model.rules_["conditions"].tolist() == ["A = 0", "otherwise"]
    assert model.evaluate(X, y).total == 4


def test_a_training_gap_is_shared_between_the_branches():
    table = counted("A", (9, "a", "ok"), (3, "b", "bad"), (2, None, "bad"))
    nodes = PolicyClassifier("cs-tree").fit(*table).model_.nodes
    assert [node.counts for node in nodes] == [(9, 5), (9, 1.5), (0, 3.5)]


# "sharp" gains 1 bit, and "rough" 1 - H(0.1) = 0.531.
TWO_TESTS = counted(
    ["sharp", "rough"],
    (18, "p", "p", "bad"),
    (2, "p", "n", "bad"),
    (2, "n", "p", "ok"),
    (18, "n", "n", "ok"),
)
GAIN = 1 + 0.1 * math.log2(0.1) + 0.9 * math.log2(0.9)


@pytest.mark.parametrize(
    ("policy", "even"),
    [
        (Idx(), 1 / GAIN),
        (CsId3(), 1 / GAIN**2),
        (Eg2(unit=1), 2 / (2**GAIN - 1) - 1),
        (Eg2(unit=1, exponent=0.5), 2 / (2**GAIN - 1) ** 2 - 1),
    ],
)
def test_each_criterion_turns_at_the_price_its_formula_gives(policy, even):
    for factor, first in ((0.99, "sharp"), (1.01, "rough")):
        costs = Costs(tests={"sharp": even * factor, "rough": 1})
        assert outline(policy, TWO_TESTS, costs)[1].split()[0] == first


@pytest.mark.parametrize("policy", ["idx", "cs-id3"])
def test_free_tests_go_first_and_by_gain(policy):
    assert "rough" in outline(policy, TWO_TESTS, Costs(tests={"sharp": 1e-6, "rough": 0}))[1]
    assert "sharp" in outline(policy, TWO_TESTS, Costs())[1]


def test_pessimistic_errors_are_the_binomial_limit():
    errors = pessimistic_errors(np.array([[6.0, 0], [15, 1]]), 0.25)
    assert errors[0] == pytest.approx(6 * (1 - 0.25 ** (1 / 6)))
    assert binom.cdf(1, 16, errors[1] / 16) == pytest.approx(0.25)


def test_pruning_drops_a_split_that_fixes_one_case():
    # As leaves 1.238 + 1.285 + 0.75 = 3.273 errors are expected, and as one leaf 2.554.
    table = counted("A", (6, "n", "ok"), (9, "y", "ok"), (1, "u", "bad"))
    assert outline("eg2", table, None) == ["start: ok"]
    assert len(outline(Eg2(confidence=None), table, None)) == 4
    assert len(outline(Eg2(confidence=0.9), table, None)) == 4
    assert outline(Eg2(confidence=None, min_cases=7), table, None) == ["start: ok"]


def test_a_split_that_changes_no_action_is_not_bought():
    table = counted("A", (30, "a", "ok"), (10, "a", "bad"), (40, "b", "bad"))
    assert outline("idx", table, COSTS) == ["start: bad"]


@every_tree
def test_small_tables(policy):
    def fit(X, y, costs=None):
        return PolicyClassifier(policy, costs).fit(X, y)

    X, y = table_p()
    assert set(fit(X, y).predict(X)) == {"ok"}
    assert set(fit(X, y, COSTS).predict(X)) == {"bad"}
    assert fit(X, y, COSTS).predict_proba(X)[0] == pytest.approx([0.2, 0.8])
    benefits = {("bad", "ok"): 5, ("ok", "bad"): -4, ("ok", "ok"): -5, ("bad", "bad"): -5}
    assert fit(X, y, Costs(benefits)).evaluate(X, y).total == -42
    refer = Costs({("*", "*"): 100, ("*", "refer"): 5})
    assert fit(X, ["ok", "bad"] * 5, refer).rules_["prediction"].tolist() == ["refer"]
    X, y = table_s()
    assert (fit(X, y, COSTS).predict(X) == y).all()
    assert fit(X[:1], y[:1]).predict(X[:1]).tolist() == ["ok"]
    assert set(fit(X, ["ok"] * 20).predict(X)) == {"ok"}
    line = fit(pd.DataFrame({"x": range(1, 11)}), ["ok"] * 5 + ["bad"] * 5)
    probes = pd.DataFrame({"x": [-1e9, 5, 5.5, 1e9]})
    assert line.predict(probes).tolist() == ["ok", "ok", "bad", "bad"]


@every_tree
@pytest.mark.filterwarnings("ignore::rulelearn.errors.InputWarning")
def test_a_table_with_no_usable_column_gives_a_constant(policy):
    X = pd.DataFrame({"id": [f"row {n}" for n in range(30)]})
    model = PolicyClassifier(policy).fit(X, ["ok", "ok", "bad"] * 10)
    assert set(model.predict(X)) == {"ok"}


@every_tree
@pytest.mark.filterwarnings("ignore:.*never saw")
def test_tree_rules_and_file_agree_on_gaps_and_unseen_values(policy, tmp_path):
    model = PolicyClassifier(policy, MIXED_COSTS).fit(*mixed(0))
    X = mixed(1)[0]
    X.loc[::7, "hue"] = "unheard of"
    cases = encode(X, model.fitted_.schema)
    assert len(model.rules_) > 5
    assert (model.model_.predict(cases) == model.model_.as_rules().predict(cases)).all()
    model.save(tmp_path / "tree.json")
    assert PolicyClassifier.load(tmp_path / "tree.json").model_ == model.model_


@every_tree
def test_the_currency_does_not_change_the_tree(policy):
    def shape(rate):
        errors = {("*", "*"): 100 * rate, ("*", "refer"): 45 * rate}
        prices = {price.attribute: price.cost * rate for price in MIXED_PRICES}
        return outline(policy, mixed(2), Costs(errors, tests=prices))

    assert shape(1) == shape(0.013) == shape(1e6)


@pytest.mark.parametrize("policy", TREES[:4])
def test_weights_count_as_repeated_cases(policy):
    (X, y), repeats = mixed(3), np.random.default_rng(0).integers(1, 4, 300)
    weighted = PolicyClassifier(policy, MIXED_COSTS).fit(X, y, sample_weight=repeats)
    repeated = X.loc[X.index.repeat(repeats)], y.repeat(repeats)
    assert str(weighted.model_).split("\n") == outline(policy, repeated, MIXED_COSTS)


@pytest.mark.parametrize(
    ("field", "value"), [("parent", 5), ("action", 9), ("counts", [1]), ("conditions", [])]
)
def test_a_damaged_tree_file_is_refused(field, value, tmp_path):
    path = tmp_path / "tree.json"
    PolicyClassifier("cs-tree").fit(*table_s()).save(path)
    document = json.loads(path.read_text())
    document["model"]["nodes"][1][field] = value
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="damaged.*node 1"):
        PolicyClassifier.load(path)


@every_tree
def test_per_row_costs_are_refused(policy):
    X, y = table_s()
    costs = Costs({**ERRORS, ("bad", "ok"): Per("amount")})
    with pytest.raises(InputError, match="cannot honour costs per 'amount'"):
        PolicyClassifier(policy, costs).fit(X.assign(amount=range(20)), y)


@pytest.mark.parametrize(
    ("kind", "setting"),
    [(Eg2, {"confidence": 1}), (Eg2, {"unit": 0}), (Icet, {"population": 1})],
)
def test_bad_settings_are_refused(kind, setting):
    with pytest.raises(InputError, match=f"{next(iter(setting))} must be"):
        kind(**setting)


def test_genes_are_gray_coded():
    codes = np.array([[0, 0], [0, 1], [1, 1], [1, 0]], dtype=bool)
    assert gray_fractions(codes) == pytest.approx([0, 1 / 3, 2 / 3, 1])
    genes = Genes.decode(np.isin(np.arange(40), [12, 24]))
    assert (genes.prices.tolist(), genes.exponent, genes.confidence) == ([1, 10_000], 1, 0.01)


@pytest.mark.parametrize("delays", [False, True])
def test_icet_fitness_is_what_the_driver_would_charge(delays):
    problem = Problem.of(*mixed(4), Costs(MIXED_COSTS.errors, tests=MIXED_PRICES, delays=delays))
    grower = Grower.of(problem, 2, None)
    flat = grower.grow("idx", grower.prices).pruned(0.25)
    blank = problem.cases.hide(np.ones_like(problem.cases.known))
    result = consult(grower.tree(flat), blank, problem.cases, problem.tariff)
    expected = problem.outcome(result.predictions, result.spent).cost
    assert grower.outcome(flat).cost == pytest.approx(expected)


def test_icet_evolves_away_from_the_test_that_misleads_eg2():
    rng = np.random.default_rng(0)
    sick = rng.random(400) < 0.5
    X = pd.DataFrame({f"hint{n}": sick ^ (rng.random(400) < 0.3) for n in range(5)})
    X["scan"] = sick
    costs = Costs({("*", "*"): 1000}, tests={**dict.fromkeys(X, 1), "scan": 40})
    icet = PolicyClassifier(Icet(population=16, generations=6), costs).fit(X, sick)
    eg2 = PolicyClassifier("eg2", costs).fit(X, sick)
    blank = X.astype("boolean").mask(np.ones(X.shape, dtype=bool))
    assert set(icet.consult(blank, X)["tests"]) == {("scan",)}
    assert all(tests[0] != "scan" for tests in eg2.consult(blank, X)["tests"])
    means = icet.history_["mean_cost"]
    assert len(means) == 6
    assert means.iloc[-1] == pytest.approx(40, abs=0.1)  # the scan alone, and no error


def test_without_pruning_a_branch_of_one_action_leaves_the_others():
    """Under a, x parts 10 to 0 from 6 to 4, which changes no action. Under b, all are bad."""
    X = pd.DataFrame({"first": ["a"] * 20 + ["b"] * 15, "x": [*"p" * 10, *"q" * 10, *"pqp" * 5]})
    y = ["ok"] * 16 + ["bad"] * 19
    model = PolicyClassifier(CsId3(confidence=None)).fit(X, y)
    assert model.predict(X).tolist() == ["ok"] * 20 + ["bad"] * 15
