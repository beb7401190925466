from importlib import resources

import pandas as pd
import pytest

from domains import load, simulate_dispatch, simulate_insurance
from domains.catalogue import CREDITS, NAMES
from evaluators import Problem, measure
from rulelearn import InputError, InputWarning

SHAPES = {
    "mushroom": (8124, 22, 2),
    "breast-cancer-ljubljana": (286, 9, 2),
    "breast-cancer-wisconsin": (699, 9, 2),
    "ecoli": (336, 7, 8),
    "heart-cleveland": (303, 13, 2),
    "hypothyroid": (3163, 25, 2),
    "credit-approval": (690, 15, 2),
    "car": (1728, 6, 4),
    "vote": (435, 16, 2),
    "ecoli-two-class": (336, 7, 2),
    "car-two-class": (1728, 6, 2),
    "simulated-dispatch": (1500, 10, 5),
    "simulated-insurance": (950, 10, 2),
}


@pytest.mark.parametrize("name", NAMES)
def test_each_set_is_whole_credited_and_fits_its_costs(name):
    domain = load(name)
    problem = Problem.of(domain.X, domain.y, domain.costs)
    assert (*domain.X.shape, len(problem.classes)) == SHAPES[name]
    assert ("Simulated" if "simulated" in name else "UCI") in domain.credit


def test_the_credits_file_names_every_bundled_file():
    folder = resources.files("domains") / "data"
    files = {file.name.removesuffix(".csv.gz") for file in folder.iterdir()} - {"CREDITS.md"}
    assert files == set(CREDITS)
    assert all(f"| {name} |" in (folder / "CREDITS.md").read_text() for name in files)


def test_two_class_sets_put_the_largest_class_against_the_rest():
    assert load("ecoli-two-class").y.value_counts().to_dict() == {"cp": 143, "other": 193}
    assert load("car-two-class").y.value_counts().to_dict() == {"unacc": 1210, "other": 518}


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean mushroom"):
        load("mushrom")


def test_a_folder_replaces_our_copy(tmp_path):
    (tmp_path / "uci").mkdir()
    (tmp_path / "uci" / "car.csv").write_text("doors;class\n2;low\n4;low\n5;mid\n3;top\n")
    assert load("car-two-class", data_dir=tmp_path).y.tolist() == ["low", "low", "other", "other"]
    with pytest.warns(InputWarning, match="has no vote.csv"):
        assert len(load("vote", data_dir=tmp_path).X) == 435
    (tmp_path / "vote.csv").write_text("a,b\nx,y\n")
    with pytest.raises(InputError, match="no column 'class'"):
        load("vote", data_dir=tmp_path)
    with pytest.raises(InputError, match="no folder"):
        load("vote", data_dir=tmp_path / "absent")


@pytest.mark.parametrize("simulate", [simulate_dispatch, simulate_insurance])
def test_a_simulated_table_depends_on_its_seed_alone(simulate):
    first, again, other = (pd.concat(simulate(50, seed=seed), axis=1) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
    assert len(simulate(1)[0]) == 1
    for options in ({"rows": 0}, {"rows": 2.5}, {"seed": -1}):
        with pytest.raises(InputError, match="whole number"):
            simulate(**options)


def test_dispatch_has_the_papers_shares_and_prices():
    shares = simulate_dispatch(20_000)[1].value_counts(normalize=True)
    assert shares.idxmax() == "home"
    assert shares["human"] == pytest.approx(0.276, abs=0.015)
    true = ["human", "human", "home", "home", "cable", "cable"]
    sent = ["cable", "home", "central-office", "retest", "human", "cable"]
    assert measure(true, sent, load("dispatch").costs).total == 158 + 158 + 79 + 5 + 0 + 0


def test_insurance_has_the_papers_prices():
    domain = load("insurance")
    prices = {price.attribute: price.cost for price in domain.costs.tests}
    assert [prices[name] for name in domain.X] == [16, 7, 23, 17, 11, 28, 31, 5, 9, 14]
    assert measure(["leave", "stay"], ["stay", "stay"], domain.costs).total == 400
