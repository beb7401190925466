"""A scorecard in a classifier: its tables, reasons, edits and consultations."""

import attrs
import numpy as np
import pytest

from evaluators import Costs, Learned, compare
from policies import Auto, PolicyClassifier, read_rules
from rulelearn import Condition, InputError, InputWarning, Line, RuleSet
from tests import cards
from tests.cards import CARD, COSTS, LINES, TYPED, X, y


class Constant:
    def learn(self, problem, rng):
        return Learned(RuleSet([], problem.actions[0], problem.actions))


def fresh(costs=COSTS, labels=y, **options):
    return PolicyClassifier(Constant(), costs, **options).fit(X, labels)


@pytest.mark.parametrize("kind", cards.KINDS)
def test_text_and_file_give_the_same_model(kind, tmp_path):
    model = cards.KINDS[kind]()
    model.save(tmp_path / "card.json")
    loaded = PolicyClassifier.load(tmp_path / "card.json")
    assert (loaded.model_, loaded.fitted_.training) == (model.model_, model.fitted_.training)
    assert loaded.with_rules(model.to_text()).model_ is loaded.model_
    assert loaded.with_rules(model.model_).model_ == model.model_
    assert loaded.explain(X)["prediction"].tolist() == model.predict(X).tolist()
    assert loaded.explain(X[:0]).shape == (0, 3)
    assert "PolicyClassifier" in loaded._repr_html_inner()


@pytest.mark.parametrize("kind", ["cut-offs", "highest total", "empty"])
def test_a_plainly_printed_card_loads_too(kind):
    model = cards.KINDS[kind]()
    assert model.with_rules(str(model.model_)).predict(X).tolist() == model.predict(X).tolist()


def test_the_tables():
    model = cards.credit()
    assert model.size_ == 5
    assert model.rules_[["points", "covers"]].to_numpy().tolist() == [
        [4, 4],
        [3, 4],
        [2, 2],
        [-2, 2],
    ]
    assert model.risks_.to_numpy().tolist() == [
        ["under 1", 0.02, "accept", 2],
        ["1 to 2", 0.125, "accept", 1],
        ["3", 0.125, "review", 1],
        ["4 to 5", 0.4, "review", 2],
        ["6 or more", 0.9, "refuse", 2],
    ]
    figures = model.fitted_.training.card
    assert figures.confusion == ((3, 0, 2), (0, 2, 1))
    groups = [(2, 0.02, 0), (2, 0.125, 0.5), (2, 0.4, 0), (2, 0.9, 1)]
    assert list(map(attrs.astuple, figures.calibration)) == groups


def test_the_tables_with_more_classes():
    model = cards.grades()
    assert model.rules_["points"][1] == {"a": 0, "b": 3, "c": 1}
    assert model.rules_["points(c)"].tolist() == [0, 1, 2, 1]
    assert not hasattr(model, "risks_")
    groups = np.array(list(map(attrs.astuple, model.fitted_.training.card.calibration)))
    assert groups[:, 0].sum() == 24
    assert groups[:, 0] @ groups[:, 1:] == pytest.approx([8, 8])


def test_a_name_stays_text_in_a_notebook():
    html = cards.credit(lines=[attrs.evolve(LINES[0], name="<b>\x1b")])._repr_html_inner()
    assert "&lt;b&gt;\\u001b" in html
    assert all(text in html for text in ("lead to bad", "A gap fails", "Under 3: accept", "12.5%"))


def test_what_only_rules_can_do():
    with pytest.raises(InputError, match="no one rule decides"):
        cards.credit().apply(X)
    with pytest.raises(InputError, match="edit a scorecard's cut-offs"):
        cards.credit().with_default("accept")


@pytest.mark.parametrize("method", ["predict", "explain"])
def test_a_left_out_amount_is_needed(method):
    with pytest.raises(InputError, match="lacks the column 'amount'"):
        getattr(cards.per_row(ignore=["amount"]), method)(X.drop(columns="amount"))


def test_compare_counts_lines_and_conditions():
    result = compare(
        {"card": cards.credit()}, X, y, costs=COSTS, cv=[(range(1, 8), [0]), (range(7), [7])]
    )
    assert result.runs[["rules", "conditions"]].to_numpy().tolist() == [[4, 5]] * 2


def test_reasons():
    found = cards.credit().explain(X)
    assert list(found) == ["prediction", "reason", "total"]
    assert found["total"].tolist() == [9, 7, 4, 3, 5, 0, -2, 2]
    assert found["reason"][[0, 4, 5, 6]].tolist() == [
        "total 9: utilisation > 0.5 (+4); times_late >= 1 (+3); "
        "age <= 35 AND income is missing (+2)",
        "total 5: utilisation > 0.5 (+4); times_late >= 1 (+3)",
        "total 0: not met: open_loans > 6 (would score -2)",
        "total -2: nothing counts against the case",
    ]


def test_reasons_are_the_four_largest_and_tell_of_gaps():
    lines = [Line([Condition("age", ">", n)], n, name=f"R{n}") for n in (1, 3, 2, 4)]
    lines += [Line([], 20), Line([Condition("income", "<", 9, or_missing=True)], 5)]
    assert cards.credit(lines=lines).explain(X)["reason"][0] == (
        "total 35: income < 9 or missing (+5, as income is missing); "
        "R4: age > 4 (+4); R3: age > 3 (+3); R2: age > 2 (+2)"
    )
    credit = cards.credit(lines=[Line([Condition("income", ">", 9)], -3)])
    reason = "total 0: not met: income > 9 (would score -3, but income is missing)"
    assert credit.explain(X)["reason"][0] == reason


def test_reasons_with_more_classes():
    assert cards.grades().explain(X)["reason"][[0, 3, 5]].tolist() == [
        "total 3 for b against 3 for c: stretched: utilisation > 0.5 (+2)",
        "total 2 for c against 1 for a: times_late >= 1 (+2)",
        "total 1 for a against 0 for b: starting points (+1)",
    ]
    assert cards.grades(5).explain(X)["reason"][5] == (
        "total 0 for c against 1 for a, but c has the least expected cost: no line favours c"
    )


@pytest.mark.parametrize("kind", ["cut-offs", "highest total", "least cost", "one class", "empty"])
def test_text_loads_into_a_model_of_another_policy(kind):
    model = cards.KINDS[kind]()
    labels = {1: ["ok"] * 8, 2: y, 3: list("bbbacaaa")}[len(model.classes_)]
    loaded = fresh(model.costs, labels).with_rules(model.to_text())
    assert loaded.predict(X).tolist() == model.predict(X).tolist()
    assert loaded.predict_proba(X).tolist() == model.predict_proba(X).tolist()


def test_own_costs_need_rows_for_the_typical_amount():
    model = cards.per_row(ignore=["amount"])
    other = fresh(model.costs, ignore=["amount"])
    with pytest.raises(InputError, match="needs a typical amount"):
        other.with_rules(model.to_text())
    loaded = other.with_rules(model.to_text(), X, y)
    assert loaded.model_ == model.model_
    assert loaded.fitted_.training == model.fitted_.training
    assert loaded.predict(X).tolist() == model.predict(X).tolist()


def test_a_typed_card_replaces_rules_and_the_reverse():
    card = fresh().with_rules(TYPED)
    assert card.model_ == attrs.evolve(CARD, risks=None)
    rules = card.with_rules("IF age > 60 THEN refuse\nELSE accept", X, y)
    assert rules.apply(X).tolist() == [2] * 6 + [1, 2]


def test_the_direction():
    mirrored = "+4 age > 40\n4+: accept. under 4: review"
    assert fresh().with_rules(mirrored).model_.toward == "ok"
    with pytest.warns(InputWarning, match="write `More points lead to ok`"):
        assert cards.credit().with_rules(mirrored).model_.toward == "bad"
    with pytest.raises(InputError, match="which class more points lead to"):
        fresh().with_rules("+4 age > 40\nany total: review")
    with pytest.raises(InputError, match="nothing says what a total means"):
        cards.credit().with_rules("+4 age > 40")


def test_risks_outlast_an_edit_that_changes_no_total():
    model = cards.credit()
    text = (
        model.to_text()
        .replace("+4  util", "high: +4  util")
        .replace("3 to 5: review", "3 to 5: refuse")
    )
    assert model.with_rules(text, X, y).model_.risks == CARD.risks


def test_stale_risks_are_dropped_or_measured_again():
    model = cards.credit()
    text = model.to_text().replace("+4  util", "+1  util")
    with pytest.raises(InputError, match="no risks yet"):
        model.with_rules(text).predict_proba(X)
    assert model.with_rules(text).consultation().advice.probabilities is None
    edited = model.with_rules(text, X, y)
    assert edited.model_.risks not in (None, CARD.risks)
    assert edited.model_.cells
    assert edited.predict_proba(X)[:, 0].mean() == pytest.approx(3 / 8, abs=0.03)
    assert model.with_rules(text.replace("90%", "80%")).model_.risks.risks[-1] == 0.8


@pytest.mark.parametrize("rows", [(), (X, y)], ids=["alone", "with rows"])
def test_stale_risks_that_decide_are_kept_with_a_warning(rows):
    model = cards.per_row()
    with pytest.warns(InputWarning, match="kept as written"):
        edited = model.with_rules(model.to_text().replace("+4  util", "+1  util"), *rows)
    assert (edited.model_.risks, edited.model_.losses) == (model.model_.risks, model.model_.losses)


def test_the_highest_total_can_be_told_to_win():
    model = cards.grades(5)
    edited = model.with_rules(model.to_text() + "Highest total wins")
    assert edited.predict(X).tolist() == list("bbbccaca")


def test_lines_to_start_from():
    assert read_rules(TYPED[: TYPED.index("Total")], X, y, COSTS) == LINES
    for text in (TYPED, "More points lead to bad\n" + TYPED[: TYPED.index("Total")]):
        start = read_rules(text, X, y, COSTS)
        assert (start.lines, start.toward) == (LINES, "bad")
    for given in (start, LINES):
        with pytest.raises(InputError, match="only the policy points"):
            Auto(start=given)


def test_a_left_out_amount_reaches_the_card_in_a_consultation():
    model, case = cards.per_row(ignore=["amount"]), X.iloc[2].to_dict()
    advice = [model.consultation(case | {"amount": n}).advice for n in (29, 31)]
    assert [one.prediction for one in advice] == ["ok", "bad"]
    assert advice[0].rule == "the total is 4"


@pytest.mark.parametrize(
    ("price", "known", "order", "reason"),
    [
        (0, {"utilisation": 0.9}, ("times_late",), None),
        (99, {"utilisation": 0.9}, (), "the model finds no test worth its price"),
        (0, {"utilisation": 0.9, "times_late": 1}, (), "no test on sale can change the decision"),
    ],
)
def test_why_a_consultation_stops(price, known, order, reason):
    costs = Costs(COSTS.errors, tests={"times_late": price, "age": price})
    model = fresh(costs).with_rules(TYPED, X, y)
    advice = model.consultation(known | {"open_loans": 1, "income": 5}).advice
    assert (advice.order, advice.stop_reason) == (order, reason)
    assert ("so far" in advice.rule) == bool(order)


def test_an_action_that_no_total_reaches_gets_a_warning():
    text = "+4 utilisation > 0.5\nTotal 6 or more: refuse. 3 to 5: review. Otherwise: accept"
    with pytest.warns(InputWarning, match="from 0 to 4, so no case gets 'refuse'"):
        cards.credit().with_rules(text)
