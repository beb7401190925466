"""rulelearn predict"""

import sys
import warnings
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from rulelearn_cli.arguments import options
from rulelearn_cli.arguments.reading import Reader, with_reader

if TYPE_CHECKING:
    import pandas as pd

    from policies.model.fitted import Fitted

_CELLS = 500_000  # read at a time, which bounds the memory whatever the table's length


@with_reader
def predict(
    model: options.Model,
    data: options.Data,
    output: options.Output = None,
    proba: Annotated[bool, Option("--proba", help="Add each class's probability.")] = False,
    *,
    reader: Reader,
) -> None:
    """Write the table as CSV with a prediction for each row, and the rule that decided it."""
    import pandas as pd

    from policies.model import storage
    from rulelearn.base import replacing
    from rulelearn.io import read_written_chunks, write_csv
    from rulelearn_cli.arguments import inputs

    inputs.keep_inputs(output, data, model)
    fitted = storage.load(model)
    rows = max(_CELLS // max(len(fitted.columns), 10), 100)
    chunks = read_written_chunks(data, rows=rows, reading=fitted.reading, **reader.options())
    warned: set[str] = set()
    needed = inputs.tested(fitted)
    empty, count = needed, 0
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as file:
        for number, (chunk, written) in enumerate(chunks):
            empty, count = inputs.empty_columns(chunk, empty), count + len(chunk)
            cases = inputs.completed(chunk, fitted, needed)
            with warnings.catch_warnings(record=True) as caught:
                added = pd.DataFrame(_answers(fitted, cases, proba), index=chunk.index)
            _warn_once(caught, warned)
            kept = written.rename(columns={name: f"{name} (input)" for name in added})
            write_csv(pd.concat([kept, added], axis=1), file, header=number == 0)
    inputs.warn_of_empty(empty, count, data)


def _answers(fitted: "Fitted", chunk: "pd.DataFrame", proba: bool) -> dict[str, Any]:
    from policies.model.inputs import as_cases, as_labels

    cases = as_cases(fitted, chunk)
    answers = {"prediction": as_labels(fitted.actions, used=fitted.model.predict(cases))}
    if fitted.rule_set:
        answers["rule"] = fitted.rules().decide(cases) + 1
    if proba:
        shares = zip(fitted.sorted_classes, fitted.proba(cases).T, strict=True)
        answers |= {f"p({label})": share for label, share in shares}
    return answers


def _warn_once(caught: list[warnings.WarningMessage], warned: set[str]) -> None:
    """Each chunk may have new values in the same column. Those of the first stand for all."""
    for warning in caught:
        topic = str(warning.message).partition(": '")[0]
        if topic not in warned:
            warned.add(topic)
            warnings.warn(warning.message, stacklevel=1)
