import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from evaluators import Costs, Offer, Per, Price
from policies import Bayes, PolicyClassifier, bayes_from_tables
from rulelearn import InputError, encode

PRIORS = {"positive": 0.21, "negative": 0.79}
YES = {
    "liver firm": (0.519, 0.598),
    "spleen": (0.613, 0.849),
    "spiders": (0.290, 0.756),
    "ascites": (0.548, 0.950),
}
TABLES = {
    name: {label: {"yes": p, "no": 1 - p} for label, p in zip(PRIORS, chances, strict=True)}
    for name, chances in YES.items()
}
PRICES = dict(zip(YES, (45, 42, 40, 45), strict=True))


def hepatitis(scale, **options):
    errors = {("positive", "negative"): 400 * scale, ("negative", "positive"): 100 * scale}
    return bayes_from_tables(PRIORS, TABLES, Costs(errors, tests=PRICES), **options)


def patient(**known):
    return pd.DataFrame([{name: known.get(name) for name in YES}])


LAB = patient(**{"liver firm": "no", "spleen": "no", "spiders": "yes", "ascites": "no"})


def gains(model, frame):
    cases = encode(frame, model.fitted_.schema)
    return model.model_.savings(cases, Offer.opening(model.fitted_.tariff(), cases))[0]


def test_utilities_follow_the_equations_of_the_paper():
    prices = list(PRICES.values())
    assert (gains(hepatitis(1), patient()) - prices).round(2).tolist() == [
        *(-41.35, -26.42, -4.64, -15.98)
    ]
    assert hepatitis(1).consult(patient(), LAB).tests[0] == ()
    assert (gains(hepatitis(10), patient()) - prices).round(2).tolist() == [
        *(-8.54, 113.79, 313.64, 245.18)
    ]


def test_the_worked_consultation():
    model = hepatitis(10)
    assert gains(model, patient(spiders="yes"))[3] - 45 == pytest.approx(76.93, abs=0.005)
    both = patient(spiders="yes", ascites="no")
    assert model.predict_proba(both)[0, 1] == pytest.approx(0.480, abs=0.0005)
    assert model.predict(both).tolist() == ["positive"]
    assert model.consult(patient(), LAB).tests[0][:2] == ("spiders", "ascites")
    assert model.consult(patient(spiders="no"), LAB).tests[0] == ()


def test_a_batch_adds_single_gains_and_keeps_to_the_budget():
    model = hepatitis(10)
    assert gains(model, patient())[2:].sum() == pytest.approx(643.82, abs=0.005)
    batches = {
        budget: model.consult(patient(), LAB, budget=budget, rounds=1).tests[0]
        for budget in (None, 85, 84.99, 39.99)
    }
    assert batches == {
        None: ("spleen", "spiders", "ascites"),
        85: ("spiders", "ascites"),
        84.99: ("spleen", "spiders"),
        39.99: (),
    }


def test_the_baselines_buy_nothing_and_everything():
    assert hepatitis(10, policy="lazy-bayes").consult(patient(), LAB).spent[0] == 0
    lazy = hepatitis(10, policy="lazy-bayes").consultation().advice
    assert lazy.stop_reason == "the model asks for no test, whatever it would save"
    exacting = hepatitis(1, policy="exacting-bayes")
    assert exacting.consult(patient(), LAB).spent[0] == 172
    assert exacting.consult(patient(), LAB, budget=90).tests[0] == ("spleen", "spiders")


@pytest.mark.filterwarnings("ignore:for every class, a wrong prediction")
@given(st.integers(0, 10_000))
def test_gains_equal_enumeration_with_many_classes_and_an_extra_action(seed):
    rng = np.random.default_rng(seed)
    classes, sizes = ["a", "b", "c"], {"u": 2, "v": 4, "w": 3}
    priors = dict(zip(classes, rng.dirichlet(np.ones(3)), strict=True))
    tables = {
        name: {c: dict(enumerate(rng.dirichlet(np.ones(size)))) for c in classes}
        for name, size in sizes.items()
    }
    actions = [*classes, "refer"]
    errors = {pair: rng.uniform(-5, 100) for pair in itertools.product(classes, actions)}
    model = bayes_from_tables(priors, tables, Costs(errors, tests=dict.fromkeys(sizes, 1)))

    def risk(**known):
        joint = {
            c: priors[c] * np.prod([tables[n][c][v] for n, v in known.items()]) for c in classes
        }
        return min(sum(joint[c] * errors[c, action] for c in classes) for action in actions)

    chance = sum(priors[c] * tables["w"][c][1] for c in classes)
    expected = [
        (risk(w=1) - sum(risk(w=1, **{name: value}) for value in range(sizes[name]))) / chance
        for name in "uv"
    ]
    found = gains(model, pd.DataFrame({"u": [None], "v": [None], "w": [1]}))
    assert found[:2] == pytest.approx(expected, abs=1e-7)
    assert np.isnan(found[2])


def test_counts_are_smoothed_and_skip_gaps():
    X, y = pd.DataFrame({"x": ["a", "a", "b", None, "b", "b"]}), list("ppppqq")
    model = PolicyClassifier("cs-bayes").fit(X, y).model_
    assert model.priors == pytest.approx((4 / 6, 2 / 6))
    assert np.allclose(model.likelihoods[0], [[3 / 5, 1 / 4], [2 / 5, 3 / 4]])
    plain = PolicyClassifier(Bayes(smoothing=0)).fit(X, y).model_
    assert np.allclose(plain.likelihoods[0], [[2 / 3, 0], [1 / 3, 1]])


def test_unaffordable_tests_reduce_csnb_to_the_lazy_model():
    known, lab = pd.concat([patient(), patient(spiders="yes")]), pd.concat([LAB, LAB])
    lazy = hepatitis(10, policy="lazy-bayes").consult(known, lab)
    assert hepatitis(10).consult(known, lab, budget=39).equals(lazy)


def test_given_tables_take_numbers_and_booleans_and_survive_saving(tmp_path, cli):
    tables = {
        "age": {1: [0.1, 0.3, 0.6], 0: [0.6, 0.3, 0.1]},
        "smokes": {1: {True: 1.0}, 0: {True: 0.5, False: 0.5}},
    }
    costs = Costs(tests=[Price("age", 0.01)])
    bayes_from_tables({1: 0.5, 0: 0.5}, tables, costs, cuts={"age": [40, 60]}).save("m.json")
    X = pd.DataFrame({"age": [40, 40.5, 61, 61], "smokes": [None, "yes", None, False]})
    proba = PolicyClassifier.load(tmp_path / "m.json").predict_proba(X)[:, 1]
    assert proba == pytest.approx([1 / 7, 2 / 3, 6 / 7, 0])
    shown = cli("show", "m.json").stdout
    assert all(f"age {span} " in shown for span in ("<= 40", "> 40 and <= 60", "> 60"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"priors": {"positive": 21, "negative": 79}}, "priors must be fractions"),
        ({"priors": {"positive": 0.5, "negative": 0.79}}, "add up to 1.29"),
        ({"priors": [0.2, 0.8]}, "must be given as {class: chance}"),
        ({"likelihoods": {"x": {"positive": {"a": 1}}}}, "give them for each class"),
        ({"likelihoods": {"x": {"positive": 0.1, "negative": 0.2}}}, "{value: chance}"),
        ({"cuts": {"spleem": [1]}}, "did you mean spleen"),
        ({"cuts": {"spleen": [1]}}, "must list 2 chances"),
        ({"cuts": {"spleen": [2, 1]}}, "rising numbers"),
        ({"costs": Costs(tests={"spider": 1})}, "did you mean spiders"),
        ({"costs": Costs({("*", "*"): Per("spleen")})}, "cannot honour"),
        ({"cuts": [1]}, "cuts must be given as"),
        ({"costs": {("*", "*"): 1}}, "costs must be Costs"),
        ({"policy": "auto"}, "no naive Bayes policy"),
    ],
)
def test_bad_tables_are_refused_by_name(change, message):
    with pytest.raises(InputError, match=message):
        bayes_from_tables(**{"priors": PRIORS, "likelihoods": TABLES, **change})
