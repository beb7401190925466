"""rulelearn export"""

import sys
from typing import Annotated

from typer import Option

from rulelearn_cli.arguments import options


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
    from rulelearn.base import write_text
    from rulelearn.notation.exports import exporter
    from rulelearn_cli.arguments.inputs import keep_inputs
    from rulelearn_cli.output import note

    given = {k: v for k, v in {"dialect": dialect, "table": table}.items() if v is not None}
    write = exporter(to, **given)
    keep_inputs(output, model)
    text = write(storage.load(model))
    if output:
        write_text(output, text)
        note(f"saved {output}")
    else:
        sys.stdout.buffer.write(text.encode())
