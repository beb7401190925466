"""rulelearn fit"""

from typing import Annotated

from typer import Option

from rulelearn_cli import options
from rulelearn_cli.reading import Reader, with_reader


@with_reader
def fit(
    data: options.OptionalData = None,
    target: options.Target = None,
    domain: options.Domain = None,
    costs: options.ErrorCosts = None,
    test_costs: options.TestCosts = None,
    delays: options.Delays = False,
    policy: Annotated[str, Option(metavar="NAME|FILE.py:NAME", help="How to learn.")] = "auto",
    settings: options.Settings = None,
    ignore: Annotated[list[str] | None, Option(metavar="COL", help="Leave a column out.")] = None,
    seed: options.Seed = 0,
    output: options.Output = None,
    as_json: options.Json = False,
    *,
    reader: Reader,
) -> None:
    """Learn a model from a table, print it, and save it with -o."""
    from policies import PolicyClassifier
    from rulelearn_cli import inputs, views
    from rulelearn_cli.output import note, say, say_json, showing_progress
    from rulelearn_cli.plugins import load_policy

    inputs.keep_inputs(output, data, costs, test_costs)
    chosen = load_policy(policy, settings)
    table = inputs.training_set(data, target, domain, reader, costs, test_costs, delays)
    model = PolicyClassifier(
        chosen,
        table.costs,
        types={name: kind for name, kind in reader.kinds().items() if name in table.X.columns},
        ignore=[inputs.column(table.X, name, table.name) for name in ignore or ()],
        random_state=seed,
    )
    with showing_progress("fitting"):
        model.fit(table.X, table.y)
    if output:
        model.save(output)
    if as_json:
        say_json(views.model_data(model.fitted_))
    else:
        say(*views.model_lines(model.fitted_))
    if output:
        note(f"saved {output}")
