"""rulelearn consult"""

import sys

import attrs

from policies.estimator.terms import warn_of_other_terms
from policies.model import storage
from policies.model.consultation import Consultation
from rulelearn_cli.arguments.tables import merged_costs, respelled
from rulelearn_cli.flags import ConsultFlags
from rulelearn_cli.output import answer
from rulelearn_cli.views.advice import advice_lines
from rulelearn_cli.views.dialogue import converse, split_pair


def run(flags: ConsultFlags) -> None:
    fitted = storage.load(flags.model)
    costs = respelled(merged_costs(fitted.costs, flags), fitted.columns)
    fitted = attrs.evolve(fitted, costs=costs)
    warn_of_other_terms(fitted, flags.budget, in_turn=not flags.batch)
    results = [split_pair(fitted, pair) for pair in flags.bought or ()]
    state = (
        Consultation(fitted, flags.budget, flags.batch)
        .with_known([split_pair(fitted, pair) for pair in flags.known or ()])
        .without(*flags.unavailable or ())
        .with_results([*results, *((test, None) for test in flags.inconclusive or ())])
    )
    if not flags.as_json and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        return converse(fitted, state)
    answer(flags, attrs.asdict(state.advice), advice_lines(state.advice))
