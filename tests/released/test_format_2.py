"""A file with all that format 2 adds, and answers worked out from its rules as printed here."""

import json
from pathlib import Path

import pandas as pd
import pytest

from evaluators import ExpectedCost
from policies import PolicyClassifier
from rulelearn import InputError
from tests.released.stored import RELEASES

FILE = Path(__file__).parent / "format-2" / "rules.json"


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


def test_nothing_is_lost_in_loading(tmp_path):
    PolicyClassifier.load(FILE).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(FILE.read_text())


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
