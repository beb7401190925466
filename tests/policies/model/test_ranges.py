"""Each number of each kind of model file, damaged in turn."""

import json
import re
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

from policies import PolicyClassifier
from policies.model import storage
from rulelearn import InputError
from tests.properties.models import KINDS, costs, kinds, table

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")

RELEASED = Path(__file__).parents[2] / "released"
FILES = sorted([*RELEASED.glob("*/models/*.json"), *RELEASED.glob("format-2/*.json")])

# Money, a table's own values, points and a policy's own records.
SIGNED = re.compile(
    r"history|costs\.errors|estimate\.(?!tests)|training\.(?!bill\.test).*(cost|constants)"
    r"|model\.(matrix|losses)|.*\.(value|cuts|span|examples|points|starts|certainty)\b"
    r"|(spreads|training\.results)\.#\.values|(classes|actions)\.|reading\.columns"
)
CHANCES = re.compile(
    r"(?!history).*\.(accuracy|priors|likelihoods|chances|risks\.#|observed|predicted|shares?"
    r"|max_rate|bound|confidence|hidden|most|influence|table)(\.#)*$"
)
POSITIONS = re.compile(r"model\..*(parent|\.action|labels|places|tests|fails|rows|groups)(\.#)*$")


def numbers(value, path=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            yield from numbers(item, (*path, key))
        elif type(item) in (int, float):
            yield *path, key


def assert_damage_is_refused(source, path):
    """The last number of each field stands for the others."""
    storage.load(source)
    document = json.loads(source.read_text("utf-8"))
    version = document.pop("version")
    fields = {re.sub(r"\.\d+", ".#", ".".join(map(str, at))): at for at in numbers(document)}
    for field, (*parents, key) in fields.items():
        owner = reduce(getitem, parents, document)
        kept, junk = owner[key], ["1e999", "NaN"]
        junk += ["-3"] * (not SIGNED.match(field))
        junk += ["1.5"] * bool(CHANCES.match(field)) + ["9999"] * bool(POSITIONS.match(field))
        owner[key] = "<junk>"
        text = json.dumps(document | {"version": version})
        owner[key] = kept
        for number in junk:
            path.write_text(text.replace('"<junk>"', number))
            with pytest.raises(InputError, match="is damaged"):
                pytest.fail(f"{field} = {number} gave {type(storage.load(path))}")


@pytest.mark.parametrize("kind", kinds("cs-bayes"))
def test_an_impossible_number_is_refused(tmp_path, kind):
    X, y = table(rows=60)
    weights = np.random.default_rng(0).uniform(0.1, 9, len(X))
    model = PolicyClassifier(KINDS[kind], costs(kind, priced=True))
    model.fit(X, y, weights).save(tmp_path / "model.json")
    assert_damage_is_refused(tmp_path / "model.json", tmp_path / "damaged.json")


@pytest.mark.slow
@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_and_in_a_file_that_a_release_wrote(tmp_path, file):
    assert_damage_is_refused(file, tmp_path / "damaged.json")


@pytest.mark.parametrize(
    ("place", "junk", "message"),
    [
        (("model", "counts", 0, 1), -1, "model.counts[0][1] is -1, which is no count"),
        (("model", "counts", 0, 1), 1e9, "model.counts counts more than the"),
        (("training", "accuracy"), 2, "training.accuracy is 2, which is no probability"),
        (("training", "rules", 0, "errors"), 1e9, "training.rules[0].errors is more than"),
        (("training", "rules", 1, "cost"), np.inf, "at training.rules[1].cost, Infinity is no"),
        (("training", "rules", 1, "covers"), "9", "at training.rules[1].covers, '9' is no float"),
    ],
)
def test_the_message_names_the_place(tmp_path, place, junk, message):
    document = json.loads((RELEASED / "f5b9d16/models/rules.json").read_text("utf-8"))
    reduce(getitem, place[:-1], document)[place[-1]] = junk
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=re.escape(message)):
        storage.load(tmp_path / "model.json")
