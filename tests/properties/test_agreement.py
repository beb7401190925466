"""Property 1: the printed model, `predict`, the reloaded file and each executed export agree."""

import functools
import math
from contextlib import closing
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs
from policies import PolicyClassifier
from rulelearn import InputError
from rulelearn.notation.exports.sql import DIALECTS
from tests.databases import DOUBLE, Database
from tests.engines import ENGINES, scored
from tests.exported import assert_agrees
from tests.properties.models import ERRORS, KINDS, costs, kinds, table

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")

TYPES = [DOUBLE, DOUBLE, "TEXT", "BOOLEAN", "TIMESTAMP"]


def plain():
    return table(0, rows=80)


def dated():
    """The date and the gaps bear on the class."""
    X, y = table(1, gaps=0.2)
    return X, y.mask(X["seen"] > "2024-08-01", "bad").mask(X["dose"].isna(), "ok")


def three_classes():
    X, y = table(2)
    return X, y.mask((X["region"] == "east") & (X["age"] < 60), "odd")


def empty():
    """There is nothing to learn."""
    X, y = table(3, rows=40)
    return X.iloc[[0] * len(X)].reset_index(drop=True), y


SLOWER = [pytest.param(one, marks=pytest.mark.slow) for one in (dated, three_classes, empty)]
every_model = pytest.mark.parametrize("kind", kinds("eg2", "cs-bayes"))
every_table = pytest.mark.parametrize("source", [plain, *SLOWER])


@functools.cache
def fitted(kind, source):
    """A model, and cases on and beside each threshold, with gaps and with a new category."""
    prices = costs(kind, priced=source is dated).tests
    errors = ERRORS | {("*", "*"): 30} if source is three_classes else ERRORS
    model = PolicyClassifier(KINDS[kind], Costs(errors, tests=prices)).fit(*source())
    card, rules = model.fitted_.card, model.fitted_.rule_set
    lines = card.lines if card else rules.rules if rules else ()
    values = {(test.attribute, test.value) for line in lines for test in line.conditions}
    changes = [("region", "abroad")]
    for name, value in sorted(values, key=str):
        if isinstance(value, datetime):
            changes += [(name, value + timedelta(seconds=step)) for step in (-1, 0, 1)]
        elif isinstance(value, float):
            changes += [(name, math.nextafter(value, to)) for to in (-math.inf, value, math.inf)]
    X = table(9, rows=24)[0].astype({"age": float, "smoker": "boolean"})
    gaps = X.mask(np.random.default_rng(0).random(X.shape) < 0.4)
    moved = [X[n % 4 :: 4].assign(**{name: value}) for n, (name, value) in enumerate(changes)]
    return model, pd.concat([X, gaps, X[:1].reindex([-1]), *moved], ignore_index=True)


def readable(kind, source, export):
    """The model and its cases. A table of chances has no rules, and every export says so."""
    model, X = fitted(kind, source)
    if model.fitted_.card or model.fitted_.rule_set:
        return model, X
    with pytest.raises(InputError):
        export(model)
    return None, X


@every_model
@every_table
def test_the_reloaded_file(tmp_path, kind, source):
    model, X = fitted(kind, source)
    model.save(tmp_path / "model.json")
    loaded = PolicyClassifier.load(tmp_path / "model.json")
    assert loaded.predict(X).tolist() == model.predict(X).tolist()
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
    loaded.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "model.json").read_bytes()


@every_model
@every_table
def test_the_printed_model(kind, source):
    """It is read by another model, so that nothing but the text carries over."""
    model, X = readable(kind, source, PolicyClassifier.to_text)
    if model:
        other = PolicyClassifier("eg2", model.costs).fit(*source())
        assert other.with_rules(model.to_text()).predict(X).tolist() == model.predict(X).tolist()


@every_model
@every_table
@pytest.mark.parametrize("dialect", DIALECTS)
def test_sql(kind, source, dialect):
    model, X = readable(kind, source, PolicyClassifier.to_sql)
    if model:
        database = Database(dialect)
        with closing(database.connection) as connection:
            database.store("cases", X, TYPES)
            result = connection.execute(model.to_sql(dialect=dialect, proba=True))
            found = pd.DataFrame(result.fetchall(), columns=[c[0] for c in result.description])
        assert_agrees(model, X, found.sort_values("n"))


@pytest.mark.slow
@every_model
@every_table
@pytest.mark.parametrize("engine", ENGINES)
def test_pmml(kind, source, engine):
    model, X = readable(kind, source, PolicyClassifier.to_pmml)
    if model:
        assert_agrees(model, X, scored(engine, model.to_pmml(proba=True), X))
