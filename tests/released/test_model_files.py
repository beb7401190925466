"""Files that a release wrote must open, whole, and answer as they did."""

import json

import pytest

from policies import PolicyClassifier
from policies.model import storage
from rulelearn import read_table
from tests.released.stored import CASES, RELEASES, answers, assert_same, recorded
from tests.released.test_format_2 import FILES

MODELS = recorded("models/answers.jsonl", "model")


def file_of(release, row):
    return release / "models" / f"{row['model']}.json"


def export_of(release, row):
    return release / "exports" / f"{row['model']}.txt"


def document(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(("release", "row"), MODELS)
def test_it_answers_as_it_did(release, row):
    model = PolicyClassifier.load(file_of(release, row))
    now = answers(model, read_table(release / CASES, reading=model.fitted_.reading))
    assert_same({"model": row["model"], **now}, row)


@pytest.mark.parametrize(("release", "row"), MODELS)
def test_nothing_is_lost_in_loading(release, row, tmp_path):
    PolicyClassifier.load(file_of(release, row)).save(tmp_path / "again.json")
    assert document(tmp_path / "again.json") == document(file_of(release, row)) | {"version": 2}


@pytest.mark.parametrize(("release", "row"), [m for m in MODELS if export_of(*m.values).exists()])
def test_exported_rules_load_back(release, row):
    model = PolicyClassifier.load(file_of(release, row))
    edited = model.with_rules(export_of(release, row))
    cases = read_table(release / CASES, reading=model.fitted_.reading)
    assert edited.predict(cases).tolist() == row["predict"]
    assert edited.rules_["conditions"].tolist() == model.rules_["conditions"].tolist()


def test_every_kind_has_a_file():
    kinds = {document(file_of(*one.values))["model"]["kind"] for one in MODELS}
    kinds |= {document(file)["model"]["kind"] for file in FILES}
    assert kinds == set(storage.KINDS)


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_certificate_still_covers_its_rules(release):
    assert PolicyClassifier.load(release / "models" / "rules-certified.json").certificate_.met
