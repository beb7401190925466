"""rulelearn consult"""

import sys
from typing import Annotated

from typer import Option

from rulelearn_cli.arguments import options

Pairs = list[str] | None


def consult(
    model: options.Model,
    known: Annotated[
        Pairs, Option(metavar="ATTR=VALUE", help="A value in hand; it is not charged.")
    ] = None,
    bought: Annotated[
        Pairs, Option(metavar="ATTR=VALUE", help="A test result that counts against the budget.")
    ] = None,
    inconclusive: Annotated[
        Pairs, Option(metavar="ATTR", help="A test that was paid for and gave no result.")
    ] = None,
    unavailable: Annotated[Pairs, Option(metavar="ATTR", help="A test that cannot be had.")] = None,
    budget: options.Budget = None,
    batch: options.Batch = False,
    test_costs: options.TestCosts = None,
    delays: options.Delays = False,
    as_json: options.Json = False,
) -> None:
    """Advise on one case: the decision now, and the tests to order next.

    On a terminal it asks for each result. Otherwise, and with --json, it prints one step.
    """
    import attrs

    from policies.model import storage
    from policies.model.consultation import Consultation
    from rulelearn_cli.arguments import inputs
    from rulelearn_cli.output import say, say_json
    from rulelearn_cli.views import dialogue
    from rulelearn_cli.views.advice import advice_lines

    fitted = storage.load(model)
    costs = inputs.merged_costs(fitted.costs, None, test_costs, delays)
    fitted = attrs.evolve(fitted, costs=inputs.respelled(costs, fitted.columns))
    results = [dialogue.split_pair(fitted, pair) for pair in bought or ()]
    state = (
        Consultation(fitted, budget, batch)
        .with_known([dialogue.split_pair(fitted, pair) for pair in known or ()])
        .without(*unavailable or ())
        .with_results([*results, *((test, None) for test in inconclusive or ())])
    )
    if as_json:
        say_json(attrs.asdict(state.advice))
    elif sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        dialogue.converse(fitted, state)
    else:
        say(*advice_lines(state.advice))
