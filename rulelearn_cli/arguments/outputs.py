"""Output files: the checks that come before any work, and the saving of plots."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rulelearn import InputError
from rulelearn_cli.flags import Flags, ResamplingFlags
from rulelearn_cli.output import save

_INPUTS = ("model", "data", "costs", "test_costs", "start", "hierarchies", "rules")
# Under such a name, text would be a file that its own program refuses to open.
_NOT_WRITTEN = (".xlsx", ".xls", ".xlsb", ".ods", ".parquet", ".docx", ".pptx", ".gz", ".zip")


def check_outputs(flags: Flags) -> None:
    """Refuse an `--output` or `--report` that could not be written or would replace an input."""
    if flags.output:
        _check(flags.output, flags)
    if report := flags.report:
        if report.suffix.lower() == ".pdf":
            raise InputError(
                f"a report is HTML; name it {report.stem}.html, and print that as a PDF"
            )
        _check_together([flags.output, report], flags)


def check_resampling_outputs(flags: ResamplingFlags, policies: Sequence[str]) -> None:
    """The same for `compare` and `tradeoff`, whose inputs include the files of `policies`."""
    if flags.plot:
        from evaluators.comparison.plots import image_format

        image_format(flags.plot)
    outputs = [flags.plot, flags.output, flags.checkpoint, flags.report]
    _check_together(outputs, flags, *(spec.rpartition(":")[0] for spec in policies))


def _check_together(given: Sequence[Path | None], flags: Flags, *scripts: str) -> None:
    outputs = [path for path in given if path]
    for place, path in enumerate(outputs):
        _check(path, flags, *scripts)
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if any(path.resolve() == other.resolve() for other in outputs[:place]):
            raise InputError(f"{path} is named for two outputs; give each its own file")


def _check(output: Path, flags: Flags, *scripts: str) -> None:
    if not output.absolute().parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")
    if output.suffix.lower() in _NOT_WRITTEN:
        raise InputError(
            f"cannot write {output}: rulelearn writes no {output.suffix} files; end a table's name "
            f"with .csv, which a spreadsheet opens, and a report's with .html"
        )
    for source in (*(vars(flags).get(name) for name in _INPUTS), *scripts):
        if source and output.is_file() and Path(source).is_file() and output.samefile(source):
            raise InputError(f"{output} is one of the inputs; choose another name for the output")


def save_plot(figure: Any, path: Path) -> None:
    from evaluators.comparison import plots  # matplotlib is slow to import

    save(path, lambda file: plots.save(figure, file))
