"""Where each release's files are, and the questions put to them then and now.

Only released names are used here, as in a user's program.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, compare
from rulelearn import read_table
from rulelearn.io import reading_of

RELEASES = sorted(names.parent for names in Path(__file__).parent.glob("*/names.txt"))
CASES = "models/simulated-cases.csv"
TRAINING = "simulated-training.csv"
PLAIN = ["hue", "amount", "urgent", "size"]


def recorded(file, key):
    """Test parameters: the release and the row, for each line of a JSON-lines file."""
    return [
        pytest.param(release, row, id=f"{release.name}-{row[key]}")
        for release in RELEASES
        for row in map(json.loads, (release / file).read_text().splitlines())
    ]


def training(release):
    """The small table that the pickles and the checkpoint come from."""
    table = read_table(release / TRAINING)
    return table.drop(columns="state"), table["state"]


def resume(release, checkpoint):
    X, y = training(release)
    costs = Costs({("bad", "ok"): 100, ("ok", "bad"): 30})
    policies = ["cs-bayes", "eg2"]
    return compare(policies, X[PLAIN], y, costs, folds=2, repeats=1, checkpoint=checkpoint)


def answers(model, X):
    """What a model decides and buys, as JSON values."""
    bought = model.consult(X.assign(hue=None, amount=np.nan), X, budget=3)
    counted = getattr(model.model_, "counts", True)
    return {
        "predict": model.predict(X).tolist(),
        "proba": model.predict_proba(X).round(9).tolist() if counted else None,
        "consult": [[row[0], list(row[1]), row[2]] for row in bought.to_numpy().tolist()],
    }


def ask(kind, value, release):
    """What a user can learn from an unpickled value of this kind, as JSON values."""
    return json.loads(json.dumps(QUESTIONS[kind](value, release), default=_plain))


def assert_same(now, then, where="answer"):
    """Alike but for rounding. A later release may add keys and columns."""
    if isinstance(then, dict):
        for key in then:
            assert key in now, f"{where} has lost {key}"
            assert_same(now[key], then[key], f"{where}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for place, pair in enumerate(zip(now, then, strict=True)):
            assert_same(*pair, f"{where}[{place}]")
    elif isinstance(then, float):
        assert now == pytest.approx(then, abs=1e-8, nan_ok=True), where
    else:
        assert now == then, where


def _plain(value):
    if isinstance(value, pd.DataFrame):
        return value.astype(object).where(value.notna(), None).to_dict("list")
    return value.isoformat() if isinstance(value, pd.Timestamp) else value.tolist()


def _members(value, names):
    return {name: getattr(value, name) for name in names.split()}


def _settings(model):
    simple = str | int | float | None
    return {key: value for key, value in model.get_params().items() if isinstance(value, simple)}


def _through_sql(model, X):
    """The query's result and not its text, whose layout is sqlglot's."""
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("cases", database, index=False)
        return pd.read_sql(model.to_sql(), database)[["prediction", "rule"]]


def _classifier(model, release):
    cases = read_table(release / CASES, reading=model.fitted_.reading)[:12]
    found = {
        **answers(model, cases),
        **_members(model, "classes_ feature_names_in_ history_ stop_reason_"),
        "settings": _settings(model),
        "outcome": model.evaluate(cases, cases["state"]).as_dict(),
    }
    if hasattr(model, "rules_"):
        found |= {"rules": model.rules_, "text": model.to_text(), "apply": model.apply(cases)}
        found["sql"] = _through_sql(model, cases)
    if certificate := model.certificate_:
        found["certificate"] = _members(certificate, "status met confidence rate_of digest")
        found["bounds"] = [_members(one, "cases errors bound") for one in certificate.bounds]
    return found


def _advice(advice, release=None):
    return {
        **_members(advice, "prediction rule risk probabilities order price final stop_reason"),
        **_members(advice, "unpriced tests spent left"),
        "alternatives": [
            _members(one, "test price saving affordable") for one in advice.alternatives
        ],
    }


def _consultation(case, release):
    return [_advice(case.advice), _advice(case.with_results({"amount": 70}).advice)]


def _comparison(result, release=None):
    return {
        **_members(result, "summary runs tests splits timings baseline_action baseline_cost"),
        "accuracy": result.paired("accuracy"),
        "outcomes": [outcome.as_dict() for outcome in result.outcomes.values()],
    }


def _frontier(frontier, release):
    return {
        **_members(frontier, "summary weights"),
        "comparison": _comparison(frontier.comparison),
        "chosen": frontier.choose(min_accuracy=0.5),
        "classes": frontier.model(2).classes_,
    }


def _problem(problem, release):
    return {
        **_members(problem, "classes actions labels matrix totals caution"),
        "prices": problem.tariff.prices,
        "gaps": (~problem.cases.known).sum(axis=0),
        "covered": problem.take(np.arange(10)).outcome(np.zeros(10, dtype=int)).as_dict(),
    }


def _rules(pair, release):
    rules, cases = pair
    return {"text": str(rules), "predict": rules.predict(cases), "proba": rules.proba(cases)}


def _domain(domain, release):
    prices = [_members(price, "attribute cost group delayed") for price in domain.costs.tests]
    return {**_members(domain, "name X credit"), "y": domain.y.tolist(), "prices": prices}


def _inspection(found, release):
    return {
        "columns": [column.name for column in found.columns],
        "leaks": [_members(leak, "column accuracy") for leak in found.leaks],
    }


def _frame(frame, release):
    return {"rows": frame, "later": read_table(release / CASES, reading=reading_of(frame))[:5]}


QUESTIONS = {
    "classifier": _classifier,
    "unfitted": lambda model, _: _settings(model),
    "consultation": _consultation,
    "advice": _advice,
    "comparison": _comparison,
    "frontier": _frontier,
    "problem": _problem,
    "rules": _rules,
    "domain": _domain,
    "inspection": _inspection,
    "frame": _frame,
    "figures": lambda value, _: value.as_dict(),
    "study": lambda study, _: {**study.as_dict(), "table": study.table()},
    "findings": lambda found, _: [_members(one, "rule kind by") for one in found],
    "error": lambda errors, _: list(map(str, errors)),
    "learned": lambda one, _: {"model": str(one.model), **_members(one, "history reason")},
    "round": lambda one, _: {"rules": str(one.rules), **_members(one, "step score improved")},
    "workbench": lambda pair, _: pair[0].score(pair[1]),
    "offer": lambda offer, _: _members(offer, "available prices purse"),
    "consulted": lambda result, _: _members(result, "predictions spent"),
    "estimate": lambda found, _: _members(found, "mean low high p_value"),
    "scorer": lambda pair, release: pair[0](pair[1], *training(release)),
    "least-risk": lambda contender, _: contender.estimator.get_params()["strategy"],
}
