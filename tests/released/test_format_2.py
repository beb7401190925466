"""Files with all that format 2 adds, and answers worked out from their models as printed."""

import json
from pathlib import Path

import pandas as pd
import pytest

from evaluators import ExpectedCost
from policies import PolicyClassifier
from rulelearn import InputError
from tests.cards import X
from tests.released.stored import RELEASES

FILE = Path(__file__).parent / "format-2" / "rules.json"
FILES = sorted(FILE.parent.glob("*.json"))


def test_it_answers_as_it_reads():
    model = PolicyClassifier.load(FILE)
    assert str(model.model_).split("\n") == [
        '"high debt": IF (debt > 5 or missing) AND job != yes THEN bad',
        "IF job in {none} or missing THEN bad",
        '"all clear": ELSE ok',
    ]
    cases = [(None, "missing"), (None, "yes"), (9, None), (1, "missing")]
    assert model.apply(pd.DataFrame(cases, columns=["debt", "job"])).tolist() == [1, 3, 2, 3]
    assert model.estimate_ == ExpectedCost(0.25, 0.125, 0.375, 0.5, 0.0625)


@pytest.mark.parametrize(
    ("name", "actions", "first_chances"),
    [
        ("scorecard", "refuse refuse review review review accept accept accept", [0.9, 0.1]),
        ("scorecard-per-row", "bad bad bad ok ok bad ok ok", [0.9, 0.1]),
        ("scorecard-classes", "c c c c c c c c", [2 / 18, 8 / 18, 8 / 18]),
    ],
)
def test_scorecards_answer_as_they_read(name, actions, first_chances):
    model = PolicyClassifier.load(FILE.with_stem(name))
    assert model.predict(X).tolist() == actions.split()
    assert model.predict_proba(X)[0] == pytest.approx(first_chances)


def test_a_card_keeps_its_capacity_prevalence_and_profile():
    """With a score of 3, fraud has a chance of 50.7%, and a review costs 10, or 230 to the card."""
    model = PolicyClassifier.load(FILE.with_stem("capacity"))
    assert (model.max_share, model.prevalence) == ({"review": 0.2}, {"fraud": 0.2})
    cases = pd.DataFrame({"score": [0, 3, 3], "amount": [600, 400, 600]})
    assert model.predict(cases).tolist() == ["ok", "ok", "review"]
    assert model.allocate(cases, {"review": 1})["saving"].tolist() == pytest.approx([0, 0, 294.2])
    assert model.drift(pd.DataFrame({"score": [4] * 200, "amount": 500})).moved


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_nothing_is_lost_in_loading(file, tmp_path):
    PolicyClassifier.load(file).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(file.read_text())


def test_format_1_has_no_estimate():
    assert PolicyClassifier.load(RELEASES[0] / "models" / "rules.json").estimate_ is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"or_missing": true', '"or_missing": "no"'),
        ('"high debt"', '"all clear"'),
        ('"high debt"', "7"),
        ('"low": 0.125', '"low": 9'),
    ],
)
def test_damage_is_refused(old, new, tmp_path):
    (tmp_path / "damaged.json").write_text(FILE.read_text().replace(old, new))
    with pytest.raises(InputError, match="is damaged"):
        PolicyClassifier.load(tmp_path / "damaged.json")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("scorecard", '"points": [4]', '"points": [4.5]'),
        ("scorecard", '"points": [4]', '"points": [21]'),
        ("scorecard", '"points": [4]', '"points": [4, 1]'),
        ("scorecard", '"starts": [3, 6]', '"starts": [6, 3]'),
        ("scorecard", '"toward": "bad"', '"toward": "worse"'),
        ("scorecard", '"attribute": "age", "op"', '"attribute": "height", "op"'),
        ("scorecard", '"attribute": "age", "fails"', '"attribute": "height", "fails"'),
        ("scorecard", "0.125, 0.4", "0.125, 4"),
        ("scorecard", '"covers": [4.0, ', '"covers": ['),
        ("scorecard", '"ranges": [2.0', '"ranges": [-2.0'),
        ("scorecard-per-row", '"columns": ["amount"]', '"columns": ["fee"]'),
        ("scorecard-per-row", '"typical": [250.0]', '"typical": [1e999]'),
        ("scorecard-classes", '"doubling": 1', '"doubling": -1'),
        ("scorecard-classes", '  "classes": ["a", "b"', '  "classes": ["b", "a"'),
    ],
)
def test_a_damaged_scorecard_is_refused(name, old, new, tmp_path):
    (tmp_path / "damaged.json").write_text(FILE.with_stem(name).read_text().replace(old, new))
    with pytest.raises(InputError, match="is damaged"):
        PolicyClassifier.load(tmp_path / "damaged.json")


def test_a_flowchart_buys_as_it_reads_at_the_prices_that_it_holds():
    model = PolicyClassifier.load(FILE.with_stem("flowchart"))
    rows = [("yes", "no", "no"), ("no", "no", "yes"), ("no", "yes", "no")]
    lab = pd.DataFrame(rows, columns=["a", "b", "insured"])
    result = model.consult(lab.assign(a=None, b=None), lab)
    assert result.prediction.tolist() == ["ill", "well", "ill"]
    assert result.spent.tolist() == [1, 7, 9]
