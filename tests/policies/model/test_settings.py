import json

import pytest
from sklearn.base import clone

from policies import PolicyClassifier
from policies.parameters import configure
from policies.registry import POLICIES
from rulelearn import InputError
from tests.properties.models import costs, table

X, Y = table(rows=60)


def reloaded(model, tmp_path):
    model.save(tmp_path / "model.json")
    return PolicyClassifier.load(tmp_path / "model.json")


@pytest.mark.parametrize(
    "options",
    [
        {"ignore": ["dose"], "types": {"age": "categorical"}, "random_state": 7},
        {"weight_column": "age", "weights_as": "relative", "random_state": None},
        {"policy": configure(POLICIES["cs-bayes"], {"buy": "nothing", "smoothing": 3.0})},
        pytest.param({"policy": "flowchart", "budget": 2, "hidden": 0.5}, marks=pytest.mark.slow),
    ],
    ids=["columns", "weights", "policy", "buying"],
)
def test_a_loaded_model_has_its_parameters_and_is_refitted_alike(options, tmp_path):
    model = PolicyClassifier(**{"policy": "cs-bayes", **options}, costs=costs("cs-bayes")).fit(X, Y)
    loaded = reloaded(model, tmp_path)
    assert loaded.get_params() == model.get_params()
    assert (clone(loaded).fit(X, Y).predict_proba(X) == model.predict_proba(X)).all()


def test_a_policy_that_cannot_be_stored_is_not_refitted_as_another(tmp_path):
    class Own:
        def learn(self, problem, rng):
            return POLICIES["cs-bayes"].learn(problem, rng)

    with pytest.raises(InputError, match="there is no policy 'Own'"):
        reloaded(PolicyClassifier(Own()).fit(X, Y), tmp_path).fit(X, Y)


def test_older_and_damaged_files(tmp_path):
    path = tmp_path / "model.json"
    PolicyClassifier("cs-bayes", ignore="dose").fit(X, Y).save(path)
    document = json.loads(path.read_text())
    document["settings"]["changes"] = {"nonsense": 1}
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="is damaged .*no parameter 'nonsense'"):
        PolicyClassifier.load(path)
    del document["settings"]
    path.write_text(json.dumps(document))
    assert PolicyClassifier.load(path).ignore == ["dose"]
