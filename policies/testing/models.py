"""Checks of what a policy returns. Each public function is one."""

import pickle

import cloudpickle
import numpy as np

from evaluators import Learned, Offer
from evaluators.buying import consult
from evaluators.protocols import proba_of, rules_of
from policies.testing.subject import Subject, expect, mixed_table
from rulelearn import Cases, encode


def returns_learned(subject: Subject) -> None:
    learned = subject.learned
    expect(isinstance(learned, Learned), f"learn gave a {type(learned).__name__}, not a Learned")
    for method in ("predict", "request"):
        expect(callable(getattr(learned.model, method, None)), f"the model has no {method} method")
    expect(all(hasattr(row, "items") for row in learned.history), "history must hold dicts")
    expect(isinstance(learned.reason, str), "the reason for stopping must be text")


def predicts_actions(subject: Subject) -> None:
    _expect_actions(subject, subject.problem.cases)


def _expect_actions(subject: Subject, cases: Cases) -> None:
    codes = subject.learned.model.predict(cases)
    whole = isinstance(codes, np.ndarray) and codes.dtype.kind in "iu"
    expect(whole and codes.shape == (len(cases),), "predict must give an integer array, one a case")
    inside = (codes >= 0) & (codes < len(subject.problem.actions))
    expect(inside.all(), "predict must give positions in problem.actions")


def takes_gaps_and_new_values(subject: Subject) -> None:
    strange = mixed_table()[0].assign(colour="violet", size=[-1e9, 1e9] * (len(subject.gappy) // 2))
    _expect_actions(subject, subject.gappy)
    _expect_actions(subject, encode(strange, subject.problem.schema))


def treats_cases_alone(subject: Subject) -> None:
    """Neither a decision nor a request depends on the other cases, or on earlier calls."""
    model, cases = subject.learned.model, subject.gappy
    offer = Offer.opening(subject.problem.tariff, cases)
    together, requests = model.predict(cases), np.asarray(model.request(cases, offer))
    for row in np.arange(len(cases))[::-3, None]:
        alone = cases.take(row)
        expect(model.predict(alone) == together[row], "a case alone gets another prediction")
        asked = model.request(alone, offer.rows(row))
        expect(np.array_equal(asked, requests[row]), "a case alone asks for other tests")


def buys_within_the_offer(subject: Subject) -> None:
    """The driver refuses a request for a known value, or one past the budget."""
    problem = subject.problem
    for budget in (None, 0.35, 0):
        for rounds in (None, 1):
            arguments = subject.learned.model, subject.gappy, problem.cases, problem.tariff
            consult(*arguments, budget=budget, rounds=rounds)


def gives_probabilities(subject: Subject) -> None:
    if (given := proba_of(subject.model, subject.gappy)) is not None:
        proba = np.asarray(given)
        shape = len(subject.gappy), len(subject.problem.classes)
        expect(proba.shape == shape, f"proba must be cases by classes, {shape}, not {proba.shape}")
        valid = (proba >= 0).all() and np.allclose(proba.sum(axis=1), 1)
        expect(valid, "each case's probabilities must be at least 0 and sum to 1")


def rules_match_the_model(subject: Subject) -> None:
    model = subject.learned.model
    if rules := rules_of(model):
        for cases in (subject.problem.cases, subject.gappy):
            same = np.array_equal(rules.predict(cases), model.predict(cases))
            expect(same, "as_rules() predicts differently from the model")


def travels_to_workers(subject: Subject) -> None:
    _, model = pickle.loads(cloudpickle.dumps((subject.policy, subject.learned.model)))
    own = subject.learned.model.predict(subject.gappy)
    same = np.array_equal(model.predict(subject.gappy), own)
    expect(same, "a pickled copy of the model predicts differently")


ESSENTIAL = (returns_learned, predicts_actions)
