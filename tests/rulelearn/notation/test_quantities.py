"""A number typed in another unit than its column's is converted or refused."""

import functools
import io
import warnings

import attrs
import pandas as pd
import pytest

from evaluators import Costs, Price
from policies import PolicyClassifier, read_rules
from rulelearn import InputError, InputWarning, read_table

ROWS = [f"{n} kg,${n}00,{n}%,{n} min,{n},{n},{n},{'bad' if n % 3 else 'ok'}" for n in range(2, 14)]
TABLE = read_table(io.StringIO("\n".join(["mass,debt,rate,wait,age,load (kg),lab,y", *ROWS])))
X, y = TABLE.drop(columns="y"), TABLE["y"]
X["stay"] = pd.to_timedelta(X["age"], "h")


@functools.cache
def model():
    return PolicyClassifier("lazy-bayes", Costs(tests={"lab": 1})).fit(X, y)


def in_rules(name, text):
    edited = model().with_rules(f'IF "{name}" > {text} THEN bad\nELSE ok')
    return edited.fitted_.model.rules[0].conditions[0].value


def in_card(name, text):
    return read_rules(f'+3 "{name}" > {text}', X, y)[0].conditions[0].value


def in_price(name, text):
    tests = [Price("lab", 1, when=f'"{name}" > {text}'), Price("lab", 2)]
    return model().fitted_.tariff(Costs(tests=tests)).needed[name].cells.cuts[0]


def in_answer(name, text):
    return model().consultation({name: text}).values[name]


everywhere = pytest.mark.parametrize("typed", [in_rules, in_card, in_price, in_answer])


@everywhere
def test_the_same_unit_is_taken_and_a_time_is_converted(typed):
    expected = {
        ("mass", "5 KG"): 5,
        ("mass", "5"): 5,
        ("debt", "500 USD"): 500,
        ("rate", "5%"): 0.05,
        ("rate", "0.05"): 0.05,
        ("wait", "0.1 hours"): 6,
        ("stay", "90 min"): 5400,
        ("stay", "2:30:00"): 9000,
        ("stay", "9000"): 9000,
        ("load (kg)", "5 kg"): 5,
    }
    with warnings.catch_warnings(action="error"):
        assert {given: typed(*given) for given in expected} == expected


@everywhere
@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mass", "11 lb", "'mass' is in kg, not lb"),
        ("mass", "5%", "'mass' is in kg, not %"),
        ("debt", "€500", r"'debt' is in \$, not €"),
        ("rate", "5", "'rate' is a percentage; write 5%"),
        ("stay", "1 month", "'stay' is in seconds, not month"),
        ("load (kg)", "11 lb", "is in kg, not lb"),
    ],
)
def test_another_unit_is_refused(typed, name, text, message):
    with pytest.raises(InputError, match=message):
        typed(name, text)


@everywhere
def test_a_unit_that_cannot_be_checked_gets_a_warning(typed):
    with pytest.warns(InputWarning, match="'age' had no unit in training"):
        assert typed("age", "6 months") == 6


def test_a_share_beyond_100_percent_loads_back(tmp_path):
    model().with_rules("IF rate > 150.5% THEN bad\nELSE ok").save(tmp_path / "model.json")
    text = PolicyClassifier.load(tmp_path / "model.json").to_text()
    assert "rate > 150.5%" in text
    assert model().with_rules(text).fitted_.model.rules[0].conditions[0].value == 1.505


def test_an_earlier_model_has_its_units_in_its_reading():
    fitted = model().fitted_
    bare = [attrs.evolve(one, unit="", largest=None) for one in fitted.schema]
    fitted = attrs.evolve(fitted, schema=attrs.evolve(fitted.schema, attributes=bare))
    with pytest.raises(InputError, match="'mass' is in kg, not lb"):
        PolicyClassifier()._adopt(fitted).with_rules("IF mass > 5 lb THEN bad\nELSE ok")
