"""rulelearn export"""

import sys
from typing import Annotated

from typer import Option

from rulelearn_cli.arguments import options

_FORMS = ("text", "sql")


def export(
    model: options.Model,
    to: Annotated[str, Option(metavar="text|sql", help="Rules to edit, or a SELECT.")],
    dialect: Annotated[
        str | None, Option(metavar="NAME", help="sqlite (the default), duckdb or postgres.")
    ] = None,
    table: Annotated[
        str | None, Option(metavar="NAME", help="The table to select from; cases by default.")
    ] = None,
    output: options.Output = None,
) -> None:
    """Write a rule set or tree as text that you can edit, or as SQL."""
    from policies.model import storage
    from policies.model.export import as_sql, as_text
    from rulelearn import InputError
    from rulelearn.base import suggest, write_text
    from rulelearn_cli.arguments.inputs import keep_inputs
    from rulelearn_cli.output import note

    given = {k: v for k, v in {"dialect": dialect, "table": table}.items() if v is not None}
    if to.lower() not in _FORMS:
        raise InputError(f"cannot export to {to!r}; {suggest(to, _FORMS)}")
    if given and to.lower() == "text":
        raise InputError(f"--{next(iter(given))} is for --to sql; leave it out")
    keep_inputs(output, model)
    fitted = storage.load(model)
    text = as_sql(fitted, **given) if to.lower() == "sql" else as_text(fitted)
    if output:
        write_text(output, text)
        note(f"saved {output}")
    else:
        sys.stdout.buffer.write(text.encode())
