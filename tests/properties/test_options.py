"""Property 3 in Python: every accepted option changes the result on some input, or is refused.

The options are read from the code, so a new one fails here until it is given another value.
"""

from functools import cache
from itertools import product

import networkx as nx
import pytest

from evaluators import Costs
from policies import Holdout, PolicyClassifier, TrainingRows
from policies.parameters import configure, settings
from rulelearn import Condition, InputError, Rule, RuleSet
from rulelearn_cli.views.models import model_data
from tests.properties.models import ERRORS, KINDS, PRICES, costs, table

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")

PARAMETERS = {
    "policy": configure(KINDS["cs-bayes"], {"smoothing": 9}),
    "costs": Costs({("bad", "ok"): 9, ("ok", "bad"): 70}),
    "types": {"age": "categorical"},
    "ignore": ["age", "dose"],
    "max_rate": {("bad", "ok"): 0.5},
    "max_share": {"bad": 0.1},
    "confidence": 0.6,
    "rate_of": "all",
    "hidden": 0.3,
    "budget": 1,
    "prevalence": {"bad": 0.1},
    "weight_column": "weight",
    "weights_as": "relative",
    "group_column": "clinic",
    "time_column": "day",
    "random_state": 1,
}
# A cap holds rows out, so any policy has then a use for groups, times and a seed.
_OF_A_CAP = "confidence", "rate_of", "group_column", "time_column", "random_state"
NEEDS = {"weights_as": ["weight_column"], **dict.fromkeys(_OF_A_CAP, ("max_rate",))}


def no_rules(problem, bias, held, rng):
    return RuleSet((), problem.actions[0], problem.actions)


# A setting's last name: other values, of which one must tell.
SETTINGS = {
    "attributes": [("smoker",)],
    "beam_width": [1],
    "budget": [1],
    "buy": ["nothing", "everything"],
    "certainty": ["laplace"],
    "choose": [lambda rounds: min(rounds, key=lambda one: one.score)],
    "confidence": [0.001],
    "constant": [False],
    "cost": [0.001],
    "accuracy": [1000],
    "critic": [TrainingRows(), Holdout(0.4)],
    "crossover": [0],
    "cuts": [1],
    "default": ["ok", "bad"],
    "depth": [1],
    "evidence": ["vote"],
    "exponent": [5],
    "folds": [2],
    "gaps": ["fail"],
    "generations": [1],
    "hidden": [0.1],
    "hierarchies": [{"region": nx.DiGraph([("away", n) for n in ("north", "east", "west")])}],
    "holdout": [0.4],
    "learner": [no_rules],
    "longest": [1],
    "margin": [50],
    "max_conditions": [1],
    "max_depth": [1],
    "max_negative": [0.3],
    "max_rows": [40],
    "max_rules": [1],
    "merge": [False],
    "min_cases": [40],
    "min_certainty": [0.99],
    "min_new": [15],
    "min_positive": [0.5],
    "missing": [True, False],
    "monotone": [{"age": "ok"}],
    "mutation": [0.5],
    "negation": [True, False],
    "opening": [False],
    "operators": [KINDS["hill-climb"].steer.operators[2:3]],
    "perfect": [True, False],
    "pessimism": [5],
    "population": [12],
    "prefer": [lambda one: -one.bias.min_positive],
    "pruning": ["none"],
    "ranking": ["precision"],
    "rounds": [1],
    "seconds": [1e-9],
    "size": [1],
    "smoothing": [30],
    "spares": [0, 5],
    "start": [(Rule([Condition("age", "<=", 30)], "bad", locked=True),)],
    "steer": [KINDS["prune-once"].steer, KINDS["widen-beam"].steer],
    "toward": ["ok"],
    "unit": [1000],
    "widest": [4],
}

# Settings that tell only beside another.
BESIDE = {
    "widest": {"rounds": 4},
    "prefer": {"rounds": 4},
    "cost": {"accuracy": 20},
    "ranking": {"beam_width": 1},
}
# The tables to try first.
FIRST = {"perfect": ["clean"], "missing": ["gaps", "blank"], "negation": ["many", "south"]}
SAME_BY_DESIGN = {"n_jobs"}  # where the work is done: tests/evaluators/runs holds it to that
REFUSED = {("flowchart", "monotone"), ("flowchart", "vocabulary.missing")}


@cache
def rows(name):
    """Noisy cases; cases that one column decides; a gap that tells; and sheer noise."""
    X, y = table(int(name) if name.isdigit() else 0)
    if name == "clean":
        y = y.where(X["smoker"], "ok").mask(X["smoker"], "bad")
    if name == "gaps":
        X["dose"] = X["dose"].mask((y == "bad") & (X.index % 4 > 0))
    if name == "blank":
        X["dose"] = X["dose"].fillna(X["dose"].median()).mask(y == "bad")
    if name == "south":
        X["region"] = X["region"].fillna("north")
        y = y.mask(X["region"] == "south", "ok").where(X["region"] == "south", "bad")
    if name == "many":
        X["region"] = [f"r{n % 8}" for n in X.index]
        y = y.mask(X["region"] < "r2", "bad").where(X["region"] < "r2", "ok")
    if name == "noise":
        y = y.sample(frac=1, random_state=0).reset_index(drop=True)
    return X, y


def result(model, X):
    """What was learned and measured, without the records that merely repeat the options."""
    data = model_data(model.fitted_)
    tried = [
        [row.get(n) for n in ("score", "cost", "mean_cost", "improved")] for row in data["history"]
    ]
    kept = {
        name: data.get(name)
        for name in ("stop_reason", "rules", "chart", "estimate", "with_tests", "risks")
    }
    bounds = model.certificate_ and [(one.cases, one.bound) for one in model.certificate_.bounds]
    figures = model.fitted_.training.cost, model.predict_proba(X).round(9).tolist()
    return repr((tried, kept, bounds, figures, model.predict(X).tolist()))


def test_every_parameter_and_setting_has_another_value():
    assert set(PARAMETERS) == set(PolicyClassifier().get_params(deep=False))
    names = {path.split(".")[-1] for kind in KINDS for path in leaves(kind)}
    assert names - SAME_BY_DESIGN <= set(SETTINGS)


def leaves(kind):
    paths = [path for path, _ in settings(KINDS[kind])]
    return [path for path in paths if not any(other.startswith(f"{path}.") for other in paths)]


def cases(pairs):
    return [pytest.param(k, n, marks=[pytest.mark.slow] * (k != "cs-id3")) for k, n in pairs]


@cache
def fitted(kind, seed, *names):
    X, y = table(seed, rows=120 if seed < 2 else 300)
    roles = {"weight": X.index % 5 * 2 + 1, "clinic": X.index // 3, "day": X.index}
    given = {
        "policy": KINDS[kind],
        "costs": costs(kind, priced=seed < 2 or "bayes" in kind),
        "ignore": [],
    }
    given |= {name: PARAMETERS[name] for name in names}
    given["ignore"] = [*given["ignore"], *roles]
    X = X.assign(**roles)
    return result(PolicyClassifier(**given).fit(X, y), X)


@pytest.mark.parametrize(("kind", "name"), cases((k, name) for k in KINDS for name in PARAMETERS))
def test_a_parameter_changes_the_result_or_is_refused_by_name(kind, name):
    def tells(beside):
        if kind == "lazy-bayes" and "max_rate" in beside and name != "hidden":
            beside = [*beside, "hidden"]  # or else it would know nothing
        return any(fitted(kind, n, *beside, name) != fitted(kind, n, *beside) for n in range(4))

    try:
        assert tells(NEEDS.get(name, ()))
    except InputError as error:
        if name not in ("hidden", "budget") or f"no setting {name}" not in str(error):
            raise
        assert tells(["max_rate"])  # a cap honours these two for any policy


def learned(policy, name, priced):
    X, y = rows(name)
    given = Costs(ERRORS, tests=PRICES if priced else {})
    return result(PolicyClassifier(policy, given).fit(X, y), X)


@cache
def usual(kind, name, priced):
    return learned(KINDS[kind], name, priced)


def distinct_settings():
    """Presets of one class, such as Provost's loops, share settings. The first tries them."""
    first = {}
    for kind, policy in KINDS.items():
        for path in leaves(kind):
            first.setdefault((type(policy), path), (kind, path))
    return first.values()


@pytest.mark.parametrize(("kind", "path"), cases(distinct_settings()))
def test_a_setting_changes_the_result_or_is_refused(kind, path):
    if (last := path.split(".")[-1]) in SAME_BY_DESIGN:
        return
    policy = configure(KINDS[kind], BESIDE.get(last, {}))
    own, refusals = dict(settings(policy))[path], set()
    others = [value for value in SETTINGS[last] if value is not own]
    for name in (
        *FIRST.get(last, ()),
        "0",
        "clean",
        "gaps",
        "south",
        "many",
        "noise",
        "1",
        "2",
        "3",
    ):
        for priced, value in product((True, False), others):
            try:
                found = learned(configure(policy, {path: value}), name, priced)
            except InputError as error:
                refusals.add(str(error))
                continue
            before = learned(policy, name, priced) if last in BESIDE else usual(kind, name, priced)
            if found != before:
                assert (kind, path) not in REFUSED
                return
    assert (kind, path) in REFUSED, f"it changes nothing; refusals: {refusals}"
    assert any(last in said for said in refusals)
