"""Warnings for a model that is used on other terms than those its error cap was certified on."""

import math

import attrs
import numpy as np
from scipy.special import bdtr

from evaluators import Costs, Offer, Outcome, Problem
from evaluators.audit.caps import check_caps
from evaluators.bounds import CapTerms, Certificate
from evaluators.bounds.check import BROKEN
from evaluators.costs import Tariff
from evaluators.costs.rows import resolved
from policies.model.billing import EVALUATING, billed_outcome
from policies.model.charting import chart_of
from policies.model.fitted import Fitted
from policies.testcost.trees.tree import Tree
from rulelearn import Cases
from rulelearn.base import warn
from rulelearn.base.percents import percent
from rulelearn.data import Schema

_CHANCE = 1e-4  # of so many values hidden, or so few, at the certified share
_ASKED = 200  # cases with gaps that are enough to see whether the model would buy


def with_prices(
    certificate: Certificate | None, costs: Costs, schema: Schema
) -> Certificate | None:
    """The certificate with the prices as the user stated them; a policy has only their tariff."""
    if certificate is None or certificate.terms is None:
        return certificate
    prices = resolved(costs.tests, schema)
    terms = attrs.evolve(certificate.terms, prices=prices, delays=costs.delays)
    return attrs.evolve(certificate, terms=terms)


def _certified(fitted: Fitted) -> CapTerms | None:
    return fitted.certificate.terms if fitted.certificate and fitted.certificate.met else None


def warn_of_other_terms(
    fitted: Fitted,
    budget: float | None,
    *,
    in_turn: bool = True,
    hidden: float | None = None,
    costs: Costs | None = None,
) -> bool:
    """Before a consultation; whether it warned. `hidden` is None where the share is not known."""
    if (terms := _certified(fitted)) is None:
        return False
    costs, tariff, others = costs or fitted.costs, fitted.tariff(costs), []
    purses = tariff.purse(budget), tariff.purse(terms.budget)
    if hidden is not None and hidden != terms.hidden:
        others.append(f"with {terms.hidden:.1%} of the priced values hidden, not {hidden:.1%}")
    if purses[0] != purses[1] and _dearest(fitted, tariff) > min(purses):
        others.append(f"with {_budget(terms.budget)}, and here has {_budget(budget)}")
    if not in_turn:
        others.append("for tests ordered in turn, not in a batch or in limited rounds")
    if (tuple(resolved(costs.tests, fitted.schema)), costs.delays) != (terms.prices, terms.delays):
        others.append("at other test prices or delays")
    if others:
        warn(f"the error cap may not hold here: it was certified {'; '.join(others)}")
    return bool(others)


def _budget(amount: float | None) -> str:
    return "no budget" if amount in (None, math.inf) else f"a budget of {amount:,.10g}"


def _dearest(fitted: Fitted, tariff: Tariff) -> float:
    """The most that one case can spend, in the tariff's units, as far as that is easily seen."""
    tree = fitted.model
    if not isinstance(tree, Tree) or tariff.conditional or tariff.delayed.any():
        return int(tariff.full.sum())
    steps = chart_of(tree, fitted.schema, fitted.matrix(), tariff).steps
    spans = [step.ending.spent for step in steps if step.ending and step.ending.spent]
    return tariff.purse(max((dearest for _, dearest in spans), default=0))


def share_hidden(fitted: Fitted, known: Cases, lab: Cases) -> float | None:
    """The share of the priced values that these cases lack, unless chance explains its being
    other than the certified one.
    """
    if (terms := _certified(fitted)) is None:
        return None
    values = (known.known | lab.known) & fitted.tariff().for_sale
    count, lacking = int(values.sum()), int((values & ~known.known).sum())
    tails = bdtr(lacking, count, terms.hidden), bdtr(count - lacking, count, 1 - terms.hidden)
    return lacking / count if count and min(tails) < _CHANCE else None


def with_cap_checks(fitted: Fitted, outcome: Outcome, problem: Problem) -> Outcome:
    """With what its rows show of each cap. A cap on a consultation is checked on one."""
    certificate, tested = fitted.certificate, outcome
    if certificate and certificate.terms and not outcome.includes_tests:
        priced = attrs.evolve(problem, tariff=fitted.tariff())
        tested = billed_outcome(fitted.model, priced, *fitted.terms, EVALUATING)[1] or outcome
    return attrs.evolve(outcome, caps=tuple(check_caps(certificate, tested)))


def warn_of_broken_caps(fitted: Fitted, outcome: Outcome) -> None:
    for cap in outcome.caps if fitted.certificate and fitted.certificate.met else ():
        if cap.status == BROKEN:
            warn(
                f"the error cap does not hold on these rows: predicting {cap.predicted!r} for a "
                f"true {cap.true!r} runs at {cap.rate:.2%}, against {percent(cap.max_rate)}"
            )


def warn_of_blanks(fitted: Fitted, cases: Cases) -> None:
    """Before `predict`, which does not buy the values that the certified consultation would."""
    if (terms := _certified(fitted)) is None:
        return
    tariff = fitted.tariff()
    rows = np.flatnonzero((~cases.known & tariff.for_sale).any(axis=1))
    blank = cases.take(rows[:: len(rows) // _ASKED + 1])
    offer = Offer.opening(tariff, blank, budget=terms.budget)
    if len(blank) and np.any(fitted.model.request(blank, offer)):
        warn(
            "the error cap may not hold here: it was certified for a consultation, and some cases "
            "lack values that it would buy; use consult, as predict buys nothing"
        )
