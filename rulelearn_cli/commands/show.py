"""rulelearn show"""

from typing import Annotated

from typer import Option

from rulelearn_cli.arguments import options


def show(
    model: options.Model,
    history: Annotated[bool, Option("--history", help="Also list what was tried.")] = False,
    report: options.Report = None,
    as_json: options.Json = False,
) -> None:
    """Print a model, with the cases that each rule decides, their errors and their cost."""
    import pandas as pd

    from policies.model import storage
    from rulelearn_cli.output import say, say_json
    from rulelearn_cli.report import writing as reports
    from rulelearn_cli.views import models as views

    reports.check(report, None, model)
    fitted = storage.load(model)
    if report:
        reports.stored(report, fitted)
    if as_json:
        return say_json(views.model_data(fitted))
    say(*views.model_lines(fitted))
    if history and fitted.history:
        say("", *pd.DataFrame(list(fitted.history)).to_string(index=False).split("\n"))
    return None
