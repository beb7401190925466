"""rulelearn predict"""

import sys
import warnings
from contextlib import nullcontext
from typing import Any

import pandas as pd

from policies.estimator.terms import warn_of_blanks
from policies.model import storage
from policies.model.explaining import grounds, reasons
from policies.model.fitted import Fitted
from policies.model.inputs import as_cases, as_labels
from rulelearn.base import replacing
from rulelearn.io import read_written_chunks, write_csv
from rulelearn_cli.arguments import tables
from rulelearn_cli.arguments.outputs import check_outputs
from rulelearn_cli.flags import PredictFlags

_CELLS = 500_000  # read at a time, which bounds the memory whatever the table's length


def run(flags: PredictFlags) -> None:
    check_outputs(flags)
    fitted, options = storage.load(flags.model), tables.reading_options(flags)
    rows = max(_CELLS // max(len(fitted.columns), 10), 100)
    chunks = read_written_chunks(flags.data, rows=rows, reading=fitted.reading, **options)
    warned: set[str] = set()
    needed = fitted.needed
    empty, count = needed, 0
    with replacing(flags.output) if flags.output else nullcontext(sys.stdout.buffer) as file:
        for number, (chunk, written) in enumerate(chunks):
            empty, count = tables.empty_columns(chunk, empty), count + len(chunk)
            cases = tables.completed(chunk, fitted, needed)
            with warnings.catch_warnings(record=True) as caught:
                added = pd.DataFrame(_answers(fitted, cases, flags), index=chunk.index)
            _warn_once(caught, warned)
            kept = written.rename(columns={name: f"{name} (input)" for name in added})
            write_csv(pd.concat([kept, added], axis=1), file, header=number == 0)
    tables.warn_of_empty(empty, count, flags.data)


def _answers(fitted: Fitted, chunk: pd.DataFrame, flags: PredictFlags) -> dict[str, Any]:
    cases = as_cases(fitted, chunk)
    warn_of_blanks(fitted, cases)
    answers = {"prediction": as_labels(fitted.actions, used=fitted.model.predict(cases))}
    answers |= grounds(fitted, cases)
    if fitted.rule_set and not any(fitted.rule_set.names):
        del answers["rule_name"]
    if flags.explain:
        answers["reason"] = reasons(fitted, cases)
    if flags.proba:
        shares = zip(fitted.sorted_classes, fitted.proba(cases).T, strict=True)
        answers |= {f"p({label})": share for label, share in shares}
    return answers


def _warn_once(caught: list[warnings.WarningMessage], warned: set[str]) -> None:
    """Each chunk may have new values in the same column. Those of the first stand for all."""
    for warning in caught:
        topic = getattr(warning.message, "column", str(warning.message))
        if topic not in warned:
            warned.add(topic)
            warnings.warn(warning.message, stacklevel=1)
