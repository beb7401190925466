import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from evaluators import Costs, Per, Price
from policies import Loop, PolicyClassifier
from policies.loop.steering import once
from policies.model import storage
from rulelearn import Bias, InputError, Vocabulary
from tests import oracles
from tests.examples import examples
from tests.tables import COSTS, table_s


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model.json"


@examples(20)
@given(oracles.tables(), st.sampled_from(["first-match", "vote", "veto"]), st.booleans())
def test_a_reloaded_model_predicts_the_same(path, table, evidence, numbered):
    X, y = table
    X["day"] = pd.to_datetime(X["size"] * 1.37, unit="D")
    y = y.map(ord) if numbered else y
    bias = Bias(min_certainty=0.5, vocabulary=Vocabulary(negation=True, missing=True))
    costs = Costs({("*", "*"): Per("n", 0.1), ("*", "ask"): 2})
    policy = Loop(steer=once, bias=bias, evidence=evidence, pruning="redundant")
    model = PolicyClassifier(policy, costs).fit(X.assign(n=np.arange(len(X))), y)
    model.save(path)
    loaded, X = PolicyClassifier.load(path), X.assign(n=3)
    assert loaded.model_ == model.model_
    assert loaded.costs == costs
    assert loaded.predict(X).tolist() == model.predict(X).tolist()
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
    assert loaded.rules_.equals(model.rules_)
    assert loaded.history_.equals(model.history_)


@pytest.fixture(scope="module")
def document(path):
    costs = Costs(COSTS.errors, tests=[Price("x", 0.2, 0.1, "lab")])
    PolicyClassifier(costs=costs).fit(*table_s()).save(path)
    return path.read_text()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "is damaged .it is not JSON"),
        (lambda text: "x,y\na,ok\n", "not a rulelearn model file"),
        (lambda text: "[1, 2]", "not a rulelearn model file"),
        (lambda text: text.replace('"version": 2', '"version": 99'), "version 99.*upgrade"),
        (lambda text: text.replace('"kind": "rules"', '"kind": "os.system"'), "os.system.*unknown"),
        (lambda text: text.replace('"attribute": "x", "op"', '"attribute": "z", "op"'), "'z'"),
        (lambda text: text.replace('"certainty": 0.95', '"certainty": NaN'), "NaN is no number"),
        (lambda text: "[" * 100 + "]" * 100, "nests more than 64"),
        (lambda text: "[" * 100_000, "is damaged"),
    ],
)
def test_a_damaged_file_gets_one_message(path, document, damage, message):
    path.write_text(damage(document))
    with pytest.raises(InputError, match=message):
        PolicyClassifier.load(path)


def test_an_oversized_file_is_refused(path, document, monkeypatch):
    monkeypatch.setattr(storage, "MAX_MODEL_BYTES", 100)
    path.write_text(document)
    with pytest.raises(InputError, match="larger than a model file can be"):
        PolicyClassifier.load(path)


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield *path, key
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
@examples(150)
@given(st.data(), st.sampled_from([None, -1, 1e300, True, "x", [], {}, [[]], ["a"]]))
def test_any_altered_file_is_refused_or_usable(path, document, data, junk):
    altered = owner = json.loads(document)
    *parents, key = data.draw(st.sampled_from(list(places(altered))))
    for parent in parents:
        owner = owner[parent]
    owner[key] = junk
    path.write_text(json.dumps(altered))
    try:
        model = PolicyClassifier.load(path)
        assert len(model.predict(table_s()[0])) == 20
        assert len(model.rules_) >= 1
    except InputError:
        pass
