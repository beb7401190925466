"""What each command does for `--report`. The report's own libraries load only when it is used."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from domains import Domain
from policies.model.fitted import Fitted
from policies.model.inputs import labelled
from rulelearn import InputError
from rulelearn_cli.arguments.reading import Reader

if TYPE_CHECKING:
    from domains.studies import Study
    from evaluators import Comparison, Frontier, Outcome, Problem
    from policies import PolicyClassifier
    from rulelearn_cli.views.revision import Revision


def check(report: Path | None, output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse, before any work, a report that could not be written or would replace a file."""
    if report and report.suffix.lower() == ".pdf":
        raise InputError(f"a report is HTML; name it {report.stem}.html, and print that as a PDF")
    if report:
        from rulelearn_cli.arguments.bench import check_outputs

        check_outputs(None, [output, report], inputs, ())


def fit(path: Path, fitted: Fitted, table: Domain, source: str) -> None:
    from rulelearn_cli.report.measured import Measured
    from rulelearn_cli.report.model import fit_page

    measured = Measured.on(fitted, labelled(fitted, table.X, table.y))
    fit_page(fitted, measured, source).write(path)


def stored(path: Path, fitted: Fitted) -> None:
    from rulelearn_cli.report.measured import Measured
    from rulelearn_cli.report.model import fit_page

    fit_page(fitted, Measured.stored(fitted)).write(path)


def evaluation(
    path: Path,
    fitted: Fitted,
    problem: Problem,
    source: str,
    outcome: Outcome,
    buying: Sequence[str],
    edit: Revision | None,
) -> None:
    from rulelearn_cli.report.measured import Measured
    from rulelearn_cli.report.model import evaluation_page

    measured = Measured.on(fitted, problem, outcome if buying else None)
    evaluation_page(fitted, measured, source, buying, edit).write(path)


def comparison(path: Path, result: Comparison, source: str) -> None:
    from rulelearn_cli.report.results import comparison_page

    comparison_page(result, source).write(path)


def frontier(
    path: Path,
    result: Frontier,
    source: str,
    point: int | None = None,
    model: PolicyClassifier | None = None,
) -> None:
    from rulelearn_cli.report.results import frontier_page

    frontier_page(result, source, point, model).write(path)


def study(path: Path, result: Study) -> None:
    from rulelearn_cli.report.study import study_page

    study_page(result).write(path)


def named(source: str, reader: Reader) -> str:
    """A table's name without its folder, since a report is sent to others."""
    name = "standard input" if source == "-" else Path(source).name
    return name if reader.sheet is None else f"{name} (sheet {reader.sheet})"
