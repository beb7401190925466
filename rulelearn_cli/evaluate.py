"""rulelearn evaluate"""

from rulelearn_cli import options
from rulelearn_cli.reading import Reader, with_reader


@with_reader
def evaluate(
    model: options.Model,
    data: options.Data,
    target: options.Target = None,
    costs: options.ErrorCosts = None,
    as_json: options.Json = False,
    *,
    reader: Reader,
) -> None:
    """Measure a model on labelled rows, beside the best constant action."""
    from policies import PolicyClassifier
    from rulelearn_cli import inputs, views
    from rulelearn_cli.output import say, say_json

    classifier = PolicyClassifier.load(model)
    fitted = classifier.fitted_
    X, y = inputs.split_target(reader.table(data, fitted.reading), target or fitted.target, data)
    outcome = classifier.evaluate(X, y, costs=inputs.merged_costs(fitted.costs, costs, None, False))
    if as_json:
        say_json(outcome.as_dict())
    else:
        say(*views.outcome_lines(outcome, data))
