"""rulelearn study"""

import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from domains.studies import Study, catalogue
from domains.studies.result import paragraphs
from domains.studies.running import perform
from rulelearn import InputError
from rulelearn.base import write_text
from rulelearn_cli.arguments import studies
from rulelearn_cli.arguments.outputs import check_outputs, save_plot, save_tables
from rulelearn_cli.flags import StudyFlags
from rulelearn_cli.output import TextTable, answer, note, showing_progress
from rulelearn_cli.report.study import study_page


def run(flags: StudyFlags) -> None:
    name = flags.name
    if name is None or flags.script:
        allowed = ("name", "script") if flags.script else ("as_json",)
        if studies.any_given(flags, [flag for flag in flags.order.split() if flag not in allowed]):
            raise InputError("those options are for a run: give a study's NAME, without --script")
        return _show_source(name) if flags.script else _list(flags)
    catalogue.check_name(name)
    formats = _plot_formats(flags)
    options = studies.options(name, flags)
    if flags.plots:
        _make_folder(flags.plots)
    check_outputs(flags, ("rows", "claims"), [name] if catalogue.is_file(name) else [])
    where = {"checkpoint": flags.checkpoint, "n_jobs": flags.jobs, "scheduler": flags.scheduler}
    with showing_progress(name):
        result, seed = perform(name, options, where, studies.flag_for)
    answer(flags, {"study": name, "seed": seed, **result.as_dict()}, _lines(result))
    save_tables(result, flags)
    with _drawing(name):
        if flags.plots:
            _save_plots(result, flags.plots, catalogue.stem(name), formats)
        page = study_page(result) if flags.report else None
    if flags.report and page:
        page.write(flags.report)


@contextmanager
def _drawing(name: str) -> Iterator[None]:
    """A fault in a user's figure, such as bad mathtext, shows only when it is drawn."""
    try:
        yield
    except (ValueError, RuntimeError, TypeError) as error:
        if isinstance(error, InputError) or not catalogue.is_file(name):
            raise
        cause = " ".join(str(error).split())
        raise InputError(f"a figure of {name} cannot be drawn: {cause}") from error


def _list(flags: StudyFlags) -> None:
    summaries = {name: catalogue.summary(name) for name in catalogue.NAMES}
    table = TextTable(["study", "what it reruns"], list(summaries.items()), "<<")
    answer(flags, {"studies": summaries}, table.lines())


def _show_source(name: str | None) -> None:
    if name is None or catalogue.is_file(name):
        raise InputError(
            "say which study to print, of those built in: rulelearn study NAME --script"
        )
    write_text("-", inspect.getsource(catalogue.script(name)))


def _lines(result: Study) -> list[str]:
    wrap = partial(textwrap.wrap, width=100, break_on_hyphens=False)
    table = result.paper_tables()["rows"].text
    notes = [line for claim in result.notes for line in wrap(claim, subsequent_indent="  ")]
    parts = [table.lines() if table.header else [], notes, *map(wrap, paragraphs(result.method))]
    return [result.title, *(line for part in parts if part for line in ("", *part))]


def _plot_formats(flags: StudyFlags) -> list[str]:
    if not flags.plots:
        if flags.plot_format:
            raise InputError("--plot-format is for --plots; name a folder with --plots DIR")
        return []
    from evaluators.publishing.images import FORMATS  # matplotlib is slow to import

    if flags.plots.suffix.lower()[1:] in FORMATS and not flags.plots.is_dir():
        raise InputError(
            f"--plots takes a folder, as --plots figures --plot-format {flags.plots.suffix[1:]}"
        )
    typed = ",".join(flags.plot_format or ["png"]).lower().split(",")
    formats = list(dict.fromkeys(kind.strip(". ") for kind in typed))
    if unknown := [kind for kind in formats if kind not in FORMATS]:
        raise InputError(f"--plot-format takes png, svg or pdf, not {unknown[0]!r}")
    return formats


def _make_folder(folder: Path) -> None:
    """Make the folder for plots before the run, so that no work is lost if that fails."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"--plots takes a folder; cannot make {folder}: {error.strerror}"
        ) from error


def _save_plots(result: Study, folder: Path, prefix: str, formats: list[str]) -> None:
    if not result.figures:
        note(f"warning: the study has no figures, so nothing is saved in {folder}")
    for stem, figure in zip(_stems(result.figures), result.figures.values(), strict=True):
        for kind in formats:
            save_plot(figure, folder / f"{prefix}-{stem}.{kind}", result.provenance)


def _stems(keys: Iterable[str]) -> list[str]:
    """Parts of file names that are safe anywhere, and stay apart where case does not count."""
    stems: dict[str, str] = {}
    for key in keys:
        words = re.findall(r"\w+", re.sub(r"\.(png|svg|pdf)$", "", str(key)))
        stem = base = "-".join(words)[:48].strip("-") or "figure"
        number = 1
        while stem.casefold() in stems:
            stem = f"{base}-{(number := number + 1)}"
        stems[stem.casefold()] = stem
    return list(stems.values())
