"""The `rulelearn` command, and how its errors and warnings reach the user."""

import functools
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Annotated, Any

import typer

from rulelearn_cli.commands.compare import compare
from rulelearn_cli.commands.consult import consult
from rulelearn_cli.commands.evaluate import evaluate
from rulelearn_cli.commands.export import export
from rulelearn_cli.commands.fit import fit
from rulelearn_cli.commands.inspect import inspect
from rulelearn_cli.commands.predict import predict
from rulelearn_cli.commands.show import show
from rulelearn_cli.commands.study import study
from rulelearn_cli.commands.tradeoff import tradeoff

COMMANDS: list[Callable[..., None]] = [
    fit,
    show,
    predict,
    evaluate,
    consult,
    compare,
    tradeoff,
    study,
    inspect,
    export,
]

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("rulelearn-policies"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the cheapest readable decision procedure for a table and its costs."""


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Bad input exits 2 with one message, and each warning is one line, given once."""

    @functools.wraps(command)
    def run(*args: Any, **options: Any) -> None:
        from rulelearn import InputError, InputWarning
        from rulelearn_cli.output import note

        once = functools.cache(note)
        with warnings.catch_warnings():
            warnings.simplefilter("always", InputWarning)
            warnings.showwarning = lambda message, *_, **__: once(f"warning: {message}")
            try:
                command(*args, **options)
            except InputError as error:
                note(f"error: {error}")
                raise typer.Exit(2) from None

    return run


for _command in COMMANDS:
    app.command()(_guarded(_command))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Unwind when told to end, so that workers stop and no half-written file stays.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    app(prog_name="rulelearn")
