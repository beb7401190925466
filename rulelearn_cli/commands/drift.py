"""rulelearn drift"""

import typer

from policies.drift.comparison import find_drift
from policies.model import storage
from rulelearn import InputError
from rulelearn.io import read_chunks
from rulelearn_cli.arguments import tables
from rulelearn_cli.arguments.outputs import check_outputs
from rulelearn_cli.ending import print_crash
from rulelearn_cli.flags import DriftFlags
from rulelearn_cli.output import answer
from rulelearn_cli.report.drift import drift_page


def run(flags: DriftFlags) -> None:
    """Exit code 1 means drift and nothing else, so a crash must not end with Python's own 1."""
    try:
        moved = _check(flags)
    except (InputError, BrokenPipeError):
        raise
    except Exception as error:
        print_crash(error)
        raise typer.Exit(3) from None
    raise typer.Exit(int(moved))


def _check(flags: DriftFlags) -> bool:
    check_outputs(flags)
    fitted, options = storage.load(flags.model), tables.reading_options(flags)
    rows = tables.chunk_rows(fitted)
    chunks = read_chunks(flags.data, rows=rows, reading=fitted.file_reading, **options)
    kind = flags.weights_as and flags.weights_as.strip().lower()
    drift = find_drift(fitted, chunks, flags.min_psi, flags.weight_column, kind)
    answer(flags, drift.as_dict(), str(drift).split("\n"))
    if flags.report:
        drift_page(drift, tables.report_name(flags.data, flags)).write(flags.report)
    return drift.moved
