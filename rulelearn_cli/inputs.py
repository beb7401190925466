"""From command-line arguments to a labelled table and its costs."""

from pathlib import Path

import attrs
import pandas as pd

from domains import Domain, load
from evaluators import Costs
from rulelearn.errors import InputError, suggest
from rulelearn.values import find_label
from rulelearn_cli.reading import Reader


def column(frame: pd.DataFrame, name: str, source: str) -> str:
    """The column that a user means, whatever its case."""
    place = find_label(name, list(frame.columns))
    if place is None:
        raise InputError(f"{source} has no column {name!r}; {suggest(name, frame.columns)}")
    return frame.columns[place]


def split_target(
    frame: pd.DataFrame, target: str | None, source: str
) -> tuple[pd.DataFrame, pd.Series]:
    if target is None:
        hint = suggest("", frame.columns)
        raise InputError(f"say which column of {source} holds the class with --target; {hint}")
    target = column(frame, target, source)
    if len(frame) == 0:
        raise InputError(f"{source} has a header but no rows")
    gaps = frame[target].isna().to_numpy()
    if gaps.any():
        raise InputError(
            f"{source}: the target {target!r} is empty in {gaps.sum()} of {len(gaps)} rows, first "
            f"in data row {gaps.argmax() + 1}; fill it in or remove those rows"
        )
    return frame.drop(columns=target), frame[target]


def merged_costs(base: Costs, errors: Path | None, tests: Path | None, delays: bool) -> Costs:
    """`base`, with whichever parts the user gave files for replaced."""
    given = Costs.read(errors, tests=tests)
    return Costs(
        (given if errors else base).errors,
        tests=(given if tests else base).tests,
        delays=delays or (base.delays and not tests),
    )


def training_set(
    data: str | None,
    target: str | None,
    domain: str | None,
    reader: Reader,
    costs: Path | None = None,
    tests: Path | None = None,
    delays: bool = False,
    unused: list[str] | None = None,
) -> Domain:
    """A bundled domain or the user's own table, with the costs in force."""
    if data is not None and domain is None:
        found = Domain(
            data, *split_target(reader.table(data, unused=unused or ()), target, data), Costs(), ""
        )
    elif domain is not None and data is None and target is None:
        found = load(domain)
    else:
        raise InputError("give either DATA with --target COL, or --domain NAME")
    return attrs.evolve(found, costs=merged_costs(found.costs, costs, tests, delays))


def keep_inputs(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse, before any work, an output that has no folder or would replace an input."""
    if output is None:
        return
    if not output.absolute().parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")
    for source in inputs:
        if source and output.is_file() and Path(source).is_file() and output.samefile(source):
            raise InputError(f"{output} is one of the inputs; choose another name for the output")
