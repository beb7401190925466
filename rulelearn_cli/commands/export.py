"""rulelearn export"""

from pathlib import Path

from policies.model import storage
from rulelearn.base import write_text
from rulelearn.notation.exports import exporter
from rulelearn_cli.arguments.outputs import check_outputs
from rulelearn_cli.flags import ExportFlags
from rulelearn_cli.output import save


def run(flags: ExportFlags) -> None:
    options = {"dialect": flags.dialect, "table": flags.table, "proba": flags.proba or None}
    export = exporter(flags.to, **{name: v for name, v in options.items() if v is not None})
    check_outputs(flags)
    text = export(storage.load(flags.model))
    save(flags.output or Path("-"), lambda path: write_text(path, text))
