"""A pickle of everything that a user is likely to keep, with the answers that each gave."""

import gzip
import io
import json
import pickle
from importlib.metadata import version

import attrs
import networkx as nx
import numpy as np
from sklearn.dummy import DummyClassifier

import policies
from domains import Domain
from domains.studies import Claim, Study, means
from evaluators import (
    Costs,
    LeastRisk,
    Offer,
    Per,
    Problem,
    RiskPenalty,
    Tradeoff,
    compare,
    cost_scorer,
    tradeoff,
)
from evaluators.buying import consult
from evaluators.comparison.statistics import corrected
from policies import Auto, HillClimb, Limits, Loop, PolicyClassifier, WidenBeam
from policies.loop.revisions import defaults
from policies.loop.rounds import more_evidence
from policies.loop.steering import once, operators as ops
from policies.registry import POLICIES
from rulelearn import Bias, InputError, InputWarning, Vocabulary, read_table
from rulelearn.data.inspection import inspect_table
from rulelearn.rules.subsumption import review
from rulelearn.search import heuristics
from tests.released.make.models import EDIT, ERRORS, PRICES, simulated
from tests.released.make.names import ROOT, is_ours
from tests.released.stored import PLAIN, TRAINING, ask, training

COSTS, PRICED = Costs(ERRORS), Costs(ERRORS, tests=PRICES)
GROUPS = Vocabulary(hierarchies={"hue": nx.DiGraph([("warm", "red"), ("warm", "pink")])})
LIBRARIES = {"pandas": "pandas", "pyarrow": "pyarrow", "sklearn": "scikit-learn"}


def objects():
    """Policies given as objects, which between them hold every part that can be plugged in."""

    def bias(**settings):
        return Bias(beam_width=4, max_conditions=2, **settings)

    moves = [*ops.STANDARD, *ops.CHOICES, ops.ScaleCoverage("bad", 0.5), ops.keep_every_rule]
    return {
        "auto": Auto(max_rules=4, vocabulary=GROUPS),
        "climb": Loop(
            steer=HillClimb(moves, longest=3),
            bias=bias(certainty=heuristics.laplace, ranking=heuristics.wracc, vocabulary=GROUPS),
            score=RiskPenalty(5, ("bad", "ok")),
            stop=Limits(rounds=4, seconds=600),
            prefer=more_evidence,
        ),
        "widen": Loop(
            steer=WidenBeam(widest=8),
            bias=bias(certainty=heuristics.corrected, ranking=heuristics.precision),
            score=Tradeoff(accuracy=1, cost=0.1),
            pruning="cautious",
            evidence="vote",
        ),
        "once": Loop(
            steer=once,
            bias=bias(min_positive={"bad": 0.2, "*": 0.1}, ranking=heuristics.correlation),
            default=defaults.Named("review"),
            evidence="veto",
        ),
        "capped": policies.Capped({("bad", "ok"): 0.4}, policy="cs-tree", steps=1),
        "goal": policies.Goal("cs-bayes", min_accuracy=0.6, folds=2),
        "bayes": policies.Bayes(smoothing=0.5),
        "cost-tree": policies.CostTree(max_depth=2),
        "eg2": policies.Eg2(exponent=0.5, unit=1),
        "cs-id3": policies.CsId3(confidence=None),
        "idx": policies.Idx(min_cases=4),
        "icet": policies.Icet(population=4, generations=2),
        "adaptive": policies.Adaptive(depth=2),
    }


def classifiers(read, y):
    X = read[PLAIN].copy()
    X.attrs.clear()

    def fit(policy, costs=PRICED, **options):
        if policy == "adaptive" or isinstance(policy, policies.Adaptive):  # large on any more
            return PolicyClassifier(policy, costs).fit(X[["hue", "amount"]][:24], y[:24])
        return PolicyClassifier(policy, costs, **options).fit(X, y)

    found = {f"named-{name}": fit(name) for name in POLICIES}
    for name, policy in objects().items():
        found[f"object-{name}"] = fit(policy, COSTS if name == "capped" else PRICED)
    dated = PolicyClassifier("auto", PRICED, ignore=["id"]).fit(read, y)
    hues = {"bad": {"red": 0.7, "blue": 0.3}, "ok": {"red": 0.2, "blue": 0.8}}
    tables = {"hue": hues, "amount": {"bad": [0.1, 0.9], "ok": [0.6, 0.4]}}
    return found | {
        "per-row": fit("auto", Costs({**ERRORS, ("bad", "ok"): Per("size", 20, plus=5)})),
        "delays": fit("cs-tree", Costs(ERRORS, tests=PRICES, delays=True)),
        "max-rate": fit("eg2", COSTS, max_rate={("bad", "ok"): 0.4}, types={"size": "categorical"}),
        "started": fit(Auto(start=found["named-auto"].model_.rules[:1])),
        "read-table": dated,
        "edited": dated.with_rules(EDIT, read, y),
        "from-tables": policies.bayes_from_tables(
            {"bad": 0.3, "ok": 0.7}, tables, PRICED, cuts={"amount": [40]}
        ),
        "from-frontier": tradeoff("eg2", X, y, COSTS, weights=[0, 50], folds=2, repeats=1).model(2),
    }


def inside_a_loop(problem):
    """What a user's own steering and pruning functions are handed."""
    seen = {}

    def steer(history):
        seen["round"] = attrs.evolve(history[-1], bias=Bias())  # its own holds a local function
        yield from ()

    def pruning(rules, bench):
        seen["workbench"] = bench, rules
        return rules

    loop = Loop(steer=steer, pruning=pruning, bias=Bias(beam_width=4), stop=Limits(perfect=False))
    return {"learned": loop.learn(problem, np.random.default_rng(0)), **seen}


def specimens(release):
    """Each one's name, kind and value. A `used` one has filled its caches by answering."""
    read, y = training(release)
    X, models = read[PLAIN], classifiers(read, y)
    yield from ((name, "classifier", model) for name, model in models.items())
    for name in ("edited", "object-climb", "named-cs-tree", "named-cs-bayes", "named-adaptive"):
        ask("classifier", models[name], release)
        yield f"used-{name}", "classifier", models[name]

    bayes, edited = models["named-cs-bayes"], models["edited"]
    problem = Problem.of(X, y, PRICED)
    case = bayes.consultation({"size": 3}, budget=5).with_results({"hue": "red"})
    entrants = ["cs-bayes", "eg2", LeastRisk(DummyClassifier())]
    comparison = compare(entrants, X, y, PRICED, folds=2, repeats=1, hide=0.5, budget=3)
    shadowed = edited.with_rules("IF size > 2 THEN bad\nIF size > 5 THEN ok\nELSE ok")
    hidden = problem.cases.hide(np.ones_like(problem.cases.known))
    values = {
        "unfitted": PolicyClassifier(Loop(), PRICED),
        "consultation": case,
        "comparison": comparison,
        "frontier": tradeoff("cs-bayes", X, y, COSTS, weights=[0, 50], folds=2, repeats=1),
        "problem": problem,
        "rules": (models["named-auto"].model_, problem.cases.take(np.arange(12))),
        "domain": Domain("simulated", X[:8], y[:8], PRICED, "Simulated"),
        "frame": read_table(release / TRAINING)[:8],
        "inspection": inspect_table(X.assign(state=y, copy=y), target="state"),
        "findings": review(shadowed.model_, shadowed.fitted_.schema),
        "error": [InputError("bad"), InputWarning("odd")],
        "offer": Offer.opening(problem.tariff, hidden.take(np.arange(3)), budget=3),
        "consulted": consult(bayes.model_, hidden, problem.cases, problem.tariff, budget=3),
        "estimate": corrected(np.array([1.0, 2.0, 4.0]), 0.5, 0.95),
        "scorer": (cost_scorer(COSTS), bayes),
        "least-risk": entrants[-1],
        **inside_a_loop(problem),
    }
    yield from ((kind, kind, value) for kind, value in values.items())
    for kind in ("consultation", "comparison", "frontier", "problem"):
        ask(kind, values[kind], release)
        yield f"used-{kind}", kind, values[kind]
    rows, claims = means(comparison).reset_index(), [Claim("It is cheap", True, "It costs 1")]
    yield "study", "study", Study(title="A", method="B", rows=rows, claims=claims, figures={})
    yield "advice", "advice", case.advice
    yield "outcome", "figures", edited.evaluate(read, y)
    yield "buying", "figures", bayes.evaluate_buying(X, y, hide=0.5, budget=3)


class Noting(pickle.Unpickler):
    def __init__(self, data):
        super().__init__(io.BytesIO(data))
        self.met = set()

    def find_class(self, module, name):
        self.met.add((module, name))
        return super().find_class(module, name)


def write(release):
    folder = release / "pickles"
    folder.mkdir()
    (release / TRAINING).write_text(simulated(120, np.random.default_rng(1)))
    rows, ours = [], set()
    for name, kind, value in specimens(release):
        data = pickle.dumps(value, protocol=5)
        assert str(ROOT).encode() not in data, f"{name} holds a path of this machine"
        (folder / f"{name}.pickle.gz").write_bytes(gzip.compress(data, mtime=0))
        reader = Noting(data)
        answers = ask(kind, reader.load(), release)
        ours |= {f"{module}:{found}\n" for module, found in reader.met if is_ours(module)}
        tops = {module.partition(".")[0] for module, _ in reader.met}
        needs = {LIBRARIES[top]: version(LIBRARIES[top]) for top in sorted(tops & {*LIBRARIES})}
        row = {"pickle": name, "kind": kind, "libraries": needs, "answers": answers}
        rows.append(json.dumps(row, separators=(",", ":")) + "\n")
    (folder / "answers.jsonl").write_text("".join(rows))
    (folder / "globals.txt").write_text("".join(sorted(ours)))
