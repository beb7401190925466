"""The `rulelearn` command, and how its errors and warnings reach the user."""

import functools
import signal
import sys
import warnings
from collections import Counter
from contextlib import nullcontext
from contextvars import copy_context
from importlib import import_module
from inspect import Parameter, Signature
from typing import Annotated, Any, get_type_hints

import typer
from typer.core import TyperCommand, TyperGroup

from rulelearn_cli import ending, flags

COMMANDS: dict[str, type[flags.Flags]] = {
    "fit": flags.FitFlags,
    "show": flags.ShowFlags,
    "predict": flags.PredictFlags,
    "evaluate": flags.EvaluateFlags,
    "drift": flags.DriftFlags,
    "consult": flags.ConsultFlags,
    "compare": flags.CompareFlags,
    "tradeoff": flags.TradeoffFlags,
    "study": flags.StudyFlags,
    "inspect": flags.InspectFlags,
    "export": flags.ExportFlags,
}


class _Group(TyperGroup):
    """The commands, with `--help` and usage errors treated as any other output."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with ending.tidily():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with ending.tidily():
            return super().invoke(ctx)


app = typer.Typer(
    cls=_Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("rulelearn-policies"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the cheapest readable decision procedure for a table and its costs."""


class _Command(TyperCommand):
    """A command that says so when a repeated flag would silently replace its first value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        for flag in (flag for flag, count in given.items() if count > 1 and not flag.multiple):
            takes = f"{flag.opts[-1]} takes one value here"
            if flag.name in ("group_column", "time_column"):  # the other column would leak
                ctx.fail(f"{takes}; to split by several columns, join them into one")
            if not getattr(flag, "is_flag", False):
                typer.echo(f"warning: {takes}, so only the last is used", err=True)
        return super().parse_args(ctx, args)


def _run(name: str, /, **given: Any) -> None:
    """Run a command. Bad input exits 2 with one message, and each warning is one line, once."""
    from rulelearn import InputError, InputWarning
    from rulelearn.base.streams import diverted
    from rulelearn_cli.output import failing_last, note

    once = functools.cache(note)
    chosen = COMMANDS[name](**given)
    # Anything else that is printed would spoil the JSON, or a file that goes to standard output.
    alone = chosen.as_json or "-" in (str(chosen.output), str(chosen.report))
    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = lambda message, *_, **__: once(f"warning: {message}")
        try:
            with diverted() if alone else nullcontext(), failing_last():
                import_module(f"rulelearn_cli.commands.{name}").run(chosen)
        except InputError as error:
            note(f"error: {error}")
            raise typer.Exit(2) from None
        except KeyboardInterrupt:
            if kept := given.get("checkpoint"):
                note(f"stopped; finished runs are in {kept}, so the same command resumes")
            raise


def _register(name: str, declared: type[flags.Flags]) -> None:
    """Give typer a function whose parameters are the command's flags."""

    def command(**given: Any) -> None:
        copy_context().run(_run, name, **given)

    command.__annotations__ = get_type_hints(declared)
    keyword = functools.partial(Parameter, kind=Parameter.KEYWORD_ONLY)
    taken = [keyword(flag, default=getattr(declared, flag)) for flag in declared.order.split()]
    command.__signature__ = Signature(taken)  # type: ignore[attr-defined]
    app.command(name, cls=_Command, help=declared.__doc__)(command)


for _name, _declared in COMMANDS.items():
    _register(_name, _declared)


def main() -> None:
    # Unwind when told to end, so that workers stop and no half-written file stays.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.excepthook = lambda _, error, __: ending.print_crash(error)
    with ending.own_streams():
        app(prog_name="rulelearn")
