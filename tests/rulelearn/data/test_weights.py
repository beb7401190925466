import warnings

import numpy as np
import pandas as pd
import pytest

from evaluators import Problem
from evaluators.sampled import as_sampled
from rulelearn import InputError, InputWarning

X = pd.DataFrame({"x": range(10)})
Y = pd.Series(["a"] * 5 + ["b"] * 3 + ["c"] * 2, name="y")


def shares(problem):
    return dict(zip(problem.classes, problem.totals / problem.totals.sum(), strict=True))


def test_other_classes_share_the_rest_in_their_proportions():
    problem = Problem.of(X, Y, prevalence={" A": 0.1})
    assert problem.classes == ("b", "c", "a")
    assert shares(problem) == pytest.approx({"a": 0.1, "b": 0.54, "c": 0.36}, abs=1e-6)
    assert problem.observed.tolist() == [1] * 10
    assert problem.effective == pytest.approx(100 / (5 * 0.2**2 + 5 * 1.8**2), 1e-5)
    assert problem.sampling.prevalence == {"a": 0.1}


def test_a_prevalence_combines_with_repeats():
    repeats = [1, 1, 1, 1, 6, 1, 1, 2, 3, 3]
    problem = Problem.of(X, Y, sample_weight=repeats, prevalence={"a": 0.1})
    assert shares(problem) == pytest.approx({"a": 0.1, "b": 0.36, "c": 0.54}, abs=1e-6)
    assert problem.observed.tolist() == repeats
    assert problem.take(np.array([4, 7])).observed.tolist() == [6, 2]
    assert [(one.cases, one.in_table) for one in problem.sampling.classes][-1] == (10, 0.5)


def test_the_table_s_own_shares_change_nothing():
    assert Problem.of(X, Y, prevalence={"a": 0.5, "b": 0.3, "c": 0.2}).weights is None


def test_as_sampled_has_plain_rows_and_the_same_total_cost():
    problem = Problem.of(X, Y, prevalence={"c": 0.01})
    sampled, decisions = as_sampled(problem), np.arange(10) % 3
    assert sampled.weights is None
    assert sampled.outcome(decisions).total == pytest.approx(problem.outcome(decisions).total)


def test_big_whole_weights_warn_until_their_meaning_is_given():
    money = pd.Series(np.arange(1, 11) * 100, name="amount")
    with pytest.warns(InputWarning, match="'amount' .* taken for 5,500 observed cases"):
        assert Problem.of(X, Y, sample_weight=money).observed.sum() == 5500
    with warnings.catch_warnings(action="error"):
        assert Problem.of(X, Y, sample_weight=money, weights_as="repeats").effective == 5500
        assert Problem.of(X, Y, sample_weight=[2] * 10).effective == 20
        relative = Problem.of(X, Y, sample_weight=money, weights_as="relative")
    assert relative.observed.sum() == 10
    assert relative.weights == pytest.approx(money / 550, abs=1e-6)


def weights(*first):
    return {"sample_weight": pd.Series([*first, *[1] * (10 - len(first))], name="w")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (weights(1, -2), "column 'w' has -2 in row 2"),
        (weights(1, 1, None), "column 'w' is blank in row 3"),
        (weights(1, pd.NA), "column 'w' is blank in row 2"),
        (weights(1, "many"), "column 'w' must hold numbers, but has 'many' in row 2"),
        (weights(*[0] * 10), "column 'w' is all zero"),
        (weights(1.5) | {"weights_as": "repeats"}, "1.5 in row 1, which is no whole number"),
        (weights() | {"weights_as": "money"}, "not as 'money'"),
        ({"weights_as": "relative"}, "there are none"),
        ({"prevalence": 0.02}, r"takes \{class: share\}"),
        ({"prevalence": {"a": 2}}, "above 0 and at most 1, such as 0.02, not 2"),
        ({"prevalence": {"a": 0}}, "above 0 and at most 1"),
        ({"prevalence": {"a": 0.7, "b": 0.4}}, "sum to 110%, which is over"),
        ({"prevalence": {"a": 0.7, "b": 0.3}}, "leaves nothing for 'c'"),
        ({"prevalence": {"a": 0.3, "b": 0.3, "c": 0.3}}, "sum to 90%, and the rows have no other"),
        ({"prevalence": {"d": 0.1}}, "'d', which is no class"),
        ({"prevalence": {"a": 0.1, "A": 0.2}}, "names 'a' twice"),
        (weights(*[0] * 5) | {"prevalence": {"a": 0.1}}, "no row that counts has that class"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        Problem.of(X, Y, **options)
