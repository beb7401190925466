"""Files that a release wrote must open, whole, and answer as they did."""

import json
from pathlib import Path

import numpy as np
import pytest

from policies import PolicyClassifier
from policies.model import storage
from rulelearn import read_table
from tests.fixtures.make import CASES, answers

FOLDER = Path(__file__).parents[1] / "fixtures" / "format-1"
STORED = {
    row.pop("model"): row
    for row in map(json.loads, (FOLDER / "answers.jsonl").read_text().splitlines())
}


def document(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", STORED)
def test_it_answers_as_it_did(name):
    model, then = PolicyClassifier.load(FOLDER / f"{name}.json"), STORED[name]
    now = answers(model, read_table(FOLDER / CASES, reading=model.fitted_.reading))
    assert (now["predict"], now["consult"]) == (then["predict"], then["consult"])
    np.testing.assert_allclose(now["proba"] or [], then["proba"] or [], atol=1e-8)


@pytest.mark.parametrize("name", STORED)
def test_nothing_is_lost_in_loading(name, tmp_path):
    PolicyClassifier.load(FOLDER / f"{name}.json").save(tmp_path / "again.json")
    assert document(tmp_path / "again.json") == document(FOLDER / f"{name}.json")


def test_every_kind_has_a_file():
    kinds = {document(FOLDER / f"{name}.json")["model"]["kind"] for name in STORED}
    assert kinds == set(storage.KINDS)


def test_the_certificate_still_covers_its_rules():
    assert PolicyClassifier.load(FOLDER / "rules-certified.json").certificate_.met
