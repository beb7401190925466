"""Exported PMML, as far as it can be checked without Java."""

import operator

import pandas as pd
import pytest

from policies import PolicyClassifier
from rulelearn import Condition, InputError, InputWarning, Rule, RuleSet
from tests import cards, exported
from tests.engines import valid
from tests.exported import holding
from tests.released.stored import RELEASES
from tests.rule_sets import ACTIONS, NOON, WORDS

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.base.errors.UnseenValueWarning")
MODELS = exported.models()
_COMPARE = {
    "equal": operator.eq,
    "notEqual": operator.ne,
    "lessThan": operator.lt,
    "lessOrEqual": operator.le,
    "greaterThan": operator.gt,
    "greaterOrEqual": operator.ge,
}


def holds(predicate, case):
    """By the standard's rules, with unknown taken as false."""
    how = predicate.get("operator") or predicate.get("booleanOperator")
    if how is None:
        return predicate.tag.endswith("True")
    if how in ("and", "or"):
        return (all if how == "and" else any)(holds(part, case) for part in predicate)
    if pd.isna(value := case[predicate.get("field")]) or how == "isMissing":
        return pd.isna(value) and how == "isMissing"
    if how in ("isIn", "isNotIn"):
        return (value in predicate[0].text.split()) == (how == "isIn")
    return _COMPARE[how](value, (str if isinstance(value, str) else float)(predicate.get("value")))


def first(elements, case):
    return next((one for one in elements if holds(one[0], case)), None)


def one_rule(name="x", action="bad"):
    rules = RuleSet([Rule([Condition(name, ">", 0)], action)], "ok", ["ok", action])
    return holding(rules, pd.DataFrame({name: [0, 1], "unused\a": 1}))


@pytest.mark.parametrize("name", exported.quick_or_slow(MODELS))
def test_it_is_valid_and_names_only_its_own_fields(name):
    root = valid(MODELS[name]()[0].to_pmml(proba=True))
    fields = root.iter("{*}DataField", "{*}DerivedField", "{*}OutputField")
    names = [field.get("name") for field in fields]
    assert len(set(names)) == len(names)
    assert {"prediction", *root.xpath("//@field")} <= set(names)


@pytest.mark.parametrize("name", ["first-match", "flowchart"])
def test_its_nodes_decide_as_predict_does(name):
    model, X = MODELS[name]()
    root, found = valid(model.to_pmml()).find(".//{*}Node"), []
    for case in X.to_dict("records"):
        node = root
        while (below := first(node.findall("{*}Node"), case)) is not None:
            node = below
        found.append(node.get("score"))
    assert found == model.predict(X).tolist()


def test_a_card_worked_by_hand():
    lines = valid(cards.credit().to_pmml()).findall(".//{*}Characteristic")
    cases = cards.X.to_dict("records")
    totals = [sum(int(first(line, case).get("partialScore")) for line in lines) for case in cases]
    assert totals == [9, 7, 4, 3, 5, 0, -2, 2]


def test_text_stays_text():
    tests = [Condition("order", "in", WORDS), Condition("when", "<", NOON)]
    rule = Rule([*tests, Condition("a=b", "=", True)], ACTIONS[1], name="<a> & \x1b")
    root = valid(holding(RuleSet([rule], "ok", ACTIONS)).to_pmml())
    assert set(root.xpath("//*[@field='order']/@value")) == set(WORDS)
    assert root.xpath("//@binValue") == ["<a> & \\u001b"]


def test_an_output_makes_way_for_a_column():
    with pytest.warns(InputWarning, match='that output is "prediction .output."'):
        root = valid(one_rule("prediction").to_pmml())
    assert [f.get("name") for f in root.iter("{*}OutputField")] == ["prediction (output)", "rule"]


def test_refusals():
    def summed(certainties):
        return certainties.sum(axis=0)

    stored = RELEASES[0] / "models"
    for model, message in (
        (one_rule("x\a"), r"'x\\x07' has a character that PMML cannot hold"),
        (one_rule(action="bad\0"), "cannot hold"),
        (holding(RuleSet([], "ok", ACTIONS, summed)), "cannot hold the evidence function summed"),
        (PolicyClassifier.load(stored / "naive-bayes.json"), "bayes model is not made of rules"),
        (PolicyClassifier.load(stored / "mixture.json"), "model is not made of rules"),
    ):
        with pytest.raises(InputError, match=message):
            model.to_pmml()


def test_the_command(cli):
    model = cards.credit()
    model.save("card.json")
    cli("export", "card.json", "--to", "PMML", "--proba", "-o", "card.pmml")
    with open("card.pmml", encoding="utf-8") as file:
        assert file.read() == model.to_pmml(proba=True) != model.to_pmml()
    assert cli("export", "card.json", "--to", "sql", "--proba").stdout == model.to_sql(proba=True)
    for to in ("text", "mermaid"):
        refused = cli("export", "card.json", "--to", to, "--proba", status=2)
        assert "--proba is for --to sql or pmml" in refused.output
