import pandas as pd
import pytest

from evaluators import Costs, Per, RiskPenalty, Tradeoff, measure
from evaluators.costs import CostMatrix
from rulelearn import InputError, InputWarning
from tests.tables import COSTS, ERRORS, table_p


def matrix(errors, classes=("ok", "bad")):
    return CostMatrix.of(Costs(errors), classes)


def test_rows_are_the_truth_and_a_named_label_beats_a_wildcard():
    found = matrix({("*", "*"): 3, ("bad", "ok"): 10, ("*", "refer"): 2, ("ok", "refer"): 1})
    assert found.actions == ("ok", "bad", "refer")
    assert found.fixed.tolist() == [[0, 3, 1], [10, 0, 2]]


def test_labels_from_a_file_match_numbers_booleans_and_other_cases():
    assert matrix({("1", "0"): 5, ("0", "1"): 1}, (0, 1)).fixed.tolist() == [[0, 1], [5, 0]]
    assert matrix({("TRUE", "False"): 5, ("*", "*"): 1}, (False, True)).fixed[1, 0] == 5


def test_costs_that_predict_only_actions_give_each_class_its_own():
    errors = {("fraud", "pay"): 5000, ("legit", "deny"): 200, ("*", "review"): 25}
    found = matrix(errors, ("legit", "fraud"))
    assert found.actions == ("pay", "deny", "review")
    assert found.fixed.tolist() == [[0, 200, 25], [5000, 0, 25]]


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        ({("bad", "ok"): 10}, "true 'ok' case 'bad' has no price"),
        ({("*", "refer"): 1}, "has no price"),
        ({**ERRORS, ("ok", "refer"): 1}, "true 'bad' case 'refer' has no price"),
        ({**ERRORS, ("ghost", "ok"): 1}, "'ghost', which is no class"),
        ({("*", "*"): 1, ("badd", "ok"): 9}, "did you mean bad"),
        ({("*", "*"): 1, ("ok", "badd"): 9}, "did you mean bad"),
        ({("bad", "*"): 1, ("*", "ok"): 9, ("ok", "bad"): 1}, "names both labels"),
        ({("bad", "ok"): "high"}, "not a number"),
        ({("bad", "ok"): float("nan")}, "not a number"),
        ([("bad", "ok", 1), ("bad", "ok", 2)], "repeated"),
        ("costs.csv", "Costs.read"),
    ],
)
def test_bad_costs_are_refused_by_name(errors, message):
    with pytest.raises(InputError, match=message):
        matrix(errors)


def test_a_priced_class_that_no_row_has_is_only_a_warning():
    with pytest.warns(InputWarning, match="no row has it"):
        assert matrix(ERRORS, ("ok",)).actions == ("ok", "bad")


def test_an_outcome_stands_beside_the_best_constant_action():
    outcome = measure(table_p()[1], ["ok"] * 10, COSTS)
    assert (outcome.total, outcome.accuracy, outcome.risky_rate) == (20, 0.8, 0.2)
    assert (outcome.baseline_action, outcome.baseline_cost) == ("bad", 0.8)
    assert outcome.rate("bad", "ok", of="class") == 1
    assert Tradeoff(accuracy=10, cost=0.5)(outcome) == 10 * 0.8 - 0.5 * 2
    assert RiskPenalty(3)(outcome) == pytest.approx(0.8 - 3 * 0.2)


def test_per_row_costs_and_weights():
    costs = Costs({("bad", "ok"): Per("amount", 0.5, plus=1), ("ok", "bad"): 7})
    X = pd.DataFrame({"amount": [100, 10, 999]})
    outcome = measure(["bad", "bad", "ok"], ["ok"] * 3, costs, X=X, sample_weight=[1, 2, 1])
    assert outcome.total == 51 + 2 * 6
    assert outcome.baseline_cost == 7 / 4


def test_rows_that_lack_a_class_can_still_be_measured():
    assert measure(["ok", "ok"], ["ok", "bad"], COSTS).total == 1
    assert measure(["a", "a"], ["a", "b"]).total == 1
