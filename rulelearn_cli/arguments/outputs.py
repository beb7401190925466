"""Output files: the checks that come before any work, and the saving of tables and plots."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from evaluators.publishing import writing
from evaluators.publishing.provenance import Provenance
from evaluators.publishing.tables import Publishable
from rulelearn import InputError
from rulelearn.base import replacing
from rulelearn.base.files import check_input, declare_outputs
from rulelearn.base.streams import is_stream, standard_output
from rulelearn.io import write_csv
from rulelearn_cli.flags import Flags
from rulelearn_cli.output import save

_INPUTS = ("model", "data", "costs", "test_costs", "start", "hierarchies", "rules")
_SPECS = ("policy", "domain", "domains", "settings")  # each may be FILE.py:NAME
# Under such a name, text would be a file that its own program refuses to open.
_NOT_WRITTEN = (".xlsx", ".xls", ".xlsb", ".ods", ".parquet", ".docx", ".pptx", ".gz", ".zip")


def check_outputs(flags: Flags, tables: Sequence[str] = (), scripts: Sequence[str] = ()) -> None:
    """Refuse an output that could not be written, or would replace an input or another output.

    `tables` are the names that `--table` may ask for, and `scripts` are further input files.
    """
    if flags.output:
        _check(flags.output)
    if (report := flags.report) and report.suffix.lower() == ".pdf":
        raise InputError(f"a report is HTML; name it {report.stem}.html, and print that as a PDF")
    if flags.plot:
        from evaluators.publishing.images import image_format  # matplotlib is slow to import

        image_format(flags.plot)
    outputs = [flags.plot, flags.output, vars(flags).get("checkpoint"), flags.report]
    for name, path in _tables_asked(flags):
        if name:
            try:
                writing.table_name(name, tables)
            except InputError as error:
                raise InputError(
                    f"{error} (for a file of this name, write ./{name}={path})"
                ) from None
        outputs.append(path)
        if writing.table_format(path) == "csv":
            outputs.append(writing.provenance_path(path))
    paths = [path for path in outputs if path]
    _check_together(paths, flags)
    named = {str(path): path for path in paths if str(path) != "-"}
    declare_outputs(named | {"the file that standard output goes to": standard_output()})
    for source in filter(None, (*_inputs(flags), *scripts)):
        check_input(sys.stdin if source == "-" else source)


def _tables_asked(flags: Flags) -> list[tuple[str | None, Path]]:
    """Each `--table`, as the name of the table, if one is given, and its file."""
    asked = [re.fullmatch(r"(?:([\w-]+)=)?(.*)", given, re.DOTALL) for given in flags.tables or ()]
    return [(found[1], Path(found[2]).expanduser()) for found in asked if found]


def _check_together(outputs: Sequence[Path], flags: Flags) -> None:
    if sum(str(path) == "-" for path in outputs) + flags.as_json > 1:
        raise InputError(
            "standard output can take only one of --json, -o - and --report -; name a file"
        )
    files = [path for path in outputs if not is_stream(str(path))]
    for place, path in enumerate(files):
        _check(path)
        if os.path.isdir(path):
            raise InputError(f"cannot write {path}: it is a folder")
        if os.path.realpath(path) in map(os.path.realpath, files[:place]):
            raise InputError(f"{path} is named for two outputs; give each its own file")


def _check(output: Path) -> None:
    if not os.path.isdir(os.path.expanduser(output.parent)):
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")
    if output.suffix.lower() in _NOT_WRITTEN:
        raise InputError(
            f"cannot write {output}: rulelearn writes no {output.suffix} files; end a table's name "
            f"with .csv, which a spreadsheet opens, and a report's with .html"
        )


def _inputs(flags: Flags) -> Iterator[Any]:
    """The files that the flags may name, such as the Python file of a policy or a domain."""
    for name in (*_INPUTS, *_SPECS):
        given = vars(flags).get(name)
        for one in given if isinstance(given, list | tuple) else [given]:
            if one and name in _SPECS:
                one = (one.partition("=")[2] if name == "settings" else one).rpartition(":")[0]
            yield one


def save_tables(result: Publishable, flags: Flags) -> None:
    for name, path in _tables_asked(flags):
        save(path, partial(writing.write_table, result, which=name))


def save_runs(result: Any, flags: Flags) -> None:
    """`--output`: every run as CSV; or the results, if the file is named as Markdown or LaTeX."""

    def write(path: Path) -> None:
        if writing.format_of(path) in ("markdown", "latex"):
            return writing.write_table(result, path)
        with replacing(path) as file:
            return write_csv(result.runs, file)

    save(flags.output, write)


def save_plot(figure: Any, path: Path, provenance: Provenance | None = None) -> None:
    from evaluators.publishing import images  # matplotlib is slow to import

    save(path, lambda file: images.save(figure, file, provenance))
