"""Every command's flags and help. A new command is a class here and a module in `commands`.

A flag is a class attribute, and an instance holds its value. Those that several commands take are
declared once, in `Flags`. A command's `order` names its flags, as its help lists them.
"""

from pathlib import Path
from typing import Any, ClassVar

from typer import Argument, Option
from typer.models import OptionInfo

_TABLE = "A table; - reads standard input."
_WEIGHTS = "weight_column weights_as prevalence"
_SPLITS = "group_column time_column"
_POLICY = "NAME|FILE.py:NAME"
_PATH = "Draw the loop's path, its score by round, to a .png, .svg or .pdf file."
_EACH = ": one for all tables, or one for each in order."
_HIDE = "Hide this share of the priced values, as 0.4 or 40%, for the "


def flag(metavar: str, help: str, *names: str, default: Any = None, **limits: Any) -> Any:
    """A flag that takes a value. It is named after its attribute unless `names` are given."""
    return Option(default, *names, metavar=metavar, help=help, **limits)


class ReadingFlags:
    """How to read a table: the options of `read_table`. None is needed unless a message says so."""

    types: list[str] | None = flag(
        "COL=TYPE", "categorical, numeric, boolean, date or ordinal:LOW,...,HIGH.", "--type"
    )
    missing: list[str] | None = flag("[COL=]TEXT", "Another marker of a gap, as -999 or age=-9.")
    format: str | None = flag("NAME", "csv, excel, parquet, arff, c45 or turney.")
    separator: str | None = flag("CHARACTER", "Between cells, such as ';' or tab.")
    encoding: str | None = flag("NAME", "Such as cp1250.")
    header_row: int | None = flag("LINE", "Where the column names are; 0 for none.")
    skip_row: list[str] | None = flag("LINE|TEXT", "Pass over a line, or all that start so.")
    sheet: str | None = flag("NAME", "A workbook's sheet, by name or number.")
    decimal: str | None = flag("MARK", "The decimal mark: . or ,")
    day_first: bool | None = Option(
        None, "--day-first/--month-first", help="How to read 01/02/2024."
    )
    keep_case: bool | None = Option(
        None, "--keep-case/--merge-case", help="Whether a and A stay apart."
    )


READING = " ".join(ReadingFlags.__annotations__)


class Flags(ReadingFlags):
    """What a user gave to a command. A flag that the command does not take has its default."""

    order: ClassVar[str]

    model: Path = Argument(..., metavar="MODEL", help="A model file written by fit.")
    data: str | None = Argument(None, metavar="DATA", help=_TABLE)
    target: str | None = flag("COL", "The column that holds the class.")
    domain: str | None = flag(_POLICY, "A bundled data set or your own Domain, in place of DATA.")
    ignore: list[str] | None = flag("COL", "Leave a column out.")
    weight_column: str | None = flag("COL", "The column of each row's weight.", "--weights")
    group_column: str | None = flag(
        "COL", "Keep this column's groups, such as patients, whole in every split.", "--group"
    )
    time_column: str | None = flag(
        "COL", "Test on later rows than were trained on, by this column.", "--time"
    )
    weights_as: str | None = flag(
        "repeats|relative", "Whether weights count identical cases, as whole ones do by default."
    )
    prevalence: list[str] | None = flag(
        "CLASS=SHARE", "A class's share where the model is used, as fraud=2%."
    )
    costs: Path | None = flag("FILE", "Error costs: true,predicted,cost.")
    test_costs: Path | None = flag("FILE", "Test prices: attribute,cost.")
    delays: bool = Option(
        False, "--delays", help="A delayed test commits to all tests that may follow it."
    )
    budget: float | None = flag("AMOUNT", "The most to spend on tests for one case.")
    batch: bool = Option(False, "--batch", help="Order all of a case's tests at once.")
    settings: list[str] | None = flag(
        "KEY=VALUE", "Change a policy setting, such as beam_width=8.", "--set"
    )
    min_accuracy: str | None = flag("SHARE", "Aim at this accuracy or more, as 0.9 or 90%.")
    max_cost: float | None = flag("AMOUNT", "Aim at this cost per case or less.")
    seed: int = flag("N", "The seed of every random choice.", min=0, default=0)
    jobs: int | None = flag("N", "Local processes; -1 is one per core.")
    scheduler: str | None = flag("ADDRESS", "Run on this Dask cluster.")
    output: Path | None = flag("FILE", "Write to a file; - is standard output.", "-o", "--output")
    plot: Path | None = flag("FILE", "Draw to a .png, .svg or .pdf file.")
    tables: list[str] | None = flag(
        "[NAME=]FILE",
        "Write the results, or the table of that name, as .csv, .md or .tex.",
        "--table",
    )
    report: Path | None = flag("OUT.html", "Also write a report, as one HTML file.")
    as_json: bool = Option(False, "--json", help="Print JSON, with rates as fractions.")

    def __init__(self, **given: Any) -> None:
        shared = vars(ReadingFlags) | vars(Flags)
        defaults = {name: v.default for name, v in shared.items() if isinstance(v, OptionInfo)}
        vars(self).update(defaults | given)


class ResamplingFlags(Flags):
    """The flags that `compare` and `tradeoff` share. Both end with this `order`."""

    order = (
        f"ignore {_WEIGHTS} {_SPLITS} "
        f"folds repeats train_size test_size hide budget batch seed checkpoint "
        f"jobs scheduler plot tables output report as_json {READING}"
    )
    folds: int | None = flag("N", "Stratified folds.  [default: 5]")
    repeats: int | None = flag("N", "Times to split again.  [default: 2, or 10 with a size]")
    train_size: float | None = flag("SIZE", "Rows, or a share, to train on, in place of folds.")
    test_size: float | None = flag("SIZE", "Rows, or a share, to test on, in place of folds.")
    hide: str | None = flag("RATE", _HIDE + "policies to buy; of all values if none has a price.")
    checkpoint: Path | None = flag("FILE", "Keep finished runs here, and resume from it.")


class FitFlags(Flags):
    """Learn a model from a table, print it, and save it with -o."""

    order = (
        "data target domain costs test_costs delays policy settings ignore start hierarchies "
        f"{_WEIGHTS} {_SPLITS} "
        "min_accuracy max_cost max_share max_rate confidence rate_of hide "
        f"budget seed jobs scheduler plot output report as_json {READING}"
    )
    policy: str = flag(_POLICY, "How to learn.", default="auto")
    plot: Path | None = flag("FILE", _PATH)
    start: Path | None = flag("FILE", "Rules or points to begin from; LOCKED ones are kept.")
    hierarchies: Path | None = flag("FILE", "Groups of values: attribute,value,parent.")
    max_share: list[str] | None = flag(
        "ACTION=SHARE", "The most of the cases that an action may get, as call=10%."
    )
    max_rate: list[str] | None = flag(
        "TRUE:PREDICTED=RATE", "Certify a cap on an error, as fraud:pay=1%."
    )
    confidence: str | None = flag("LEVEL", "Of the caps; 0.95 unless given.")
    rate_of: str | None = flag(
        "class|all", "Cap a share of the true class (default) or of all cases."
    )
    hide: str | None = flag(
        "RATE", "The share of priced values to plan and certify for buying; 100% unless given."
    )


class ShowFlags(Flags):
    """Print a model, with the cases that each rule decides, their errors and their cost."""

    order = "model history plot report as_json"
    history: bool = Option(False, "--history", help="Also list what was tried.")
    plot: Path | None = flag("FILE", _PATH)


class PredictFlags(Flags):
    """Write the table as CSV with a prediction for each row, and its rule or total."""

    order = f"model data output capacity proba explain {READING}"
    data: str = Argument(..., metavar="DATA", help=_TABLE)
    capacity: list[str] | None = flag(
        "ACTION=N", "Give an action to at most N cases, where it should save most."
    )
    proba: bool = Option(False, "--proba", help="Add each class's probability.")
    explain: bool = Option(False, "--explain", help="Add the reason for each decision.")


class EvaluateFlags(Flags):
    """Measure a model on labelled rows, beside the best constant action."""

    order = (
        f"model data target costs by max_groups {_WEIGHTS} hide budget batch test_costs delays "
        f"seed rules output report as_json {READING}"
    )
    data: str = Argument(..., metavar="DATA", help=_TABLE)
    hide: str | None = flag("RATE", _HIDE + "model to buy. The other flags about tests imply 100%.")
    by: str | None = flag("COL", "Also give the figures for each group of this column.")
    max_groups: int | None = flag("N", "The most groups or ranges for --by.", min=2)
    rules: Path | None = flag("FILE", "Edited rules or points to measure beside the model.")
    output: Path | None = flag("MODEL", "Save --rules as a model.", "-o", "--output")


class DriftFlags(Flags):
    """Check whether new rows are like the training rows. It needs no labels.

    It exits with 1 if the data has moved, with 0 if not, and with 2 or more if the check failed.
    """

    order = f"model data min_psi weight_column weights_as report as_json {READING}"
    data: str = Argument(..., metavar="DATA", help=_TABLE)
    min_psi: float = flag("PSI", "Count only changes of this size or more, as 0.1.", default=0.0)


class ConsultFlags(Flags):
    """Advise on one case: the decision now, and the tests to order next.

    On a terminal it asks for each result. Otherwise, and with --json, it prints one step.
    """

    order = "model known bought inconclusive unavailable budget batch test_costs delays as_json"
    known: list[str] | None = flag("ATTR=VALUE", "A value in hand; it is not charged.")
    bought: list[str] | None = flag("ATTR=VALUE", "A test result that counts against the budget.")
    inconclusive: list[str] | None = flag("ATTR", "A test that was paid for and gave no result.")
    unavailable: list[str] | None = flag("ATTR", "A test that cannot be had.")


class CompareFlags(ResamplingFlags):
    """Measure policies on identical splits, with intervals and paired tests.

    With several tables or domains, it ranks the policies over them all.
    """

    order = (
        "sources targets domains policy settings cost_files price_files delays "
        f"{ResamplingFlags.order}"
    )
    sources: list[str] | None = Argument(
        None, metavar="DATA...", help="One table or more; - reads standard input."
    )
    targets: list[str] | None = flag("COL", f"The column that holds the class{_EACH}", "--target")
    domains: list[str] | None = flag(
        "NAME|FILE.py:NAME", "A bundled data set, or a Domain of your own; repeat.", "--domain"
    )
    cost_files: list[str] | None = flag("FILE", f"Error costs{_EACH}", "--costs")
    price_files: list[str] | None = flag("FILE", f"Test prices{_EACH}", "--test-costs")
    policy: list[str] | None = flag(_POLICY, "A policy or a scikit-learn classifier; repeat.")
    output: Path | None = flag(
        "FILE", "Write every run as CSV; to .md or .tex, the results.", "-o", "--output"
    )


class TradeoffFlags(ResamplingFlags):
    """Measure cost against accuracy, size, error costs or rows, and fit a chosen point."""

    order = (
        "data target domain costs test_costs delays policy settings over at weight positive "
        f"point min_accuracy max_cost {ResamplingFlags.order}"
    )
    policy: list[str] | None = flag(
        _POLICY, "A policy or a scikit-learn classifier; repeat.  [default: auto]"
    )
    over: str = flag("accuracy|size|costs|rows", "What to vary.", default="accuracy")
    at: list[str] | None = flag(
        "VALUE", "A point: a weight, a size, a ratio as 5 or 1:5, or rows as 200 or 10%; repeat."
    )
    positive: str | None = flag(
        "CLASS", "Over costs, the class that a miss is of.  [default: the costlier to miss]"
    )
    weight: list[float] | None = flag(
        "A", "A weight on accuracy, with cost at 1; repeat.  [default: seven]"
    )
    point: int | None = flag("N", "Fit this point's model.", min=1)
    output: Path | None = flag("FILE", "Save the chosen model.", "-o", "--output")


class StudyFlags(Flags):
    """Run a study of your own, or rerun an experiment of Provost or Yang beside their figures."""

    order = (
        "name data target domains costs test_costs ignore repeats seed data_dir settings "
        "checkpoint jobs scheduler plots plot_format tables script report as_json "
        f"{READING}"
    )
    name: str | None = Argument(
        None, metavar="NAME|FILE.py", help="The study to run; leave out to list those built in."
    )
    data: str | None = Argument(None, metavar="DATA", help="Your own table, to run the study on.")
    domains: list[str] | None = flag(
        _POLICY, "A bundled data set or your own Domain, in place of DATA.", "--domain"
    )
    repeats: int | None = flag("N", "How many times to draw new splits.", min=1)
    seed: int | None = flag(  # type: ignore[assignment]
        "N", "The seed of every random choice.  [default: 0, or your study's own]", min=0
    )
    data_dir: Path | None = flag("DIR", "Read NAME.csv here in place of a built-in set.")
    settings: list[str] | None = flag("KEY=VALUE", "Another argument of your study's run.", "--set")
    checkpoint: Path | None = flag("FILE", "Keep finished runs here, and resume from it.")
    plots: Path | None = flag("DIR", "Save the figures in this folder.")
    plot_format: list[str] | None = flag("png|svg|pdf", "Of --plots; repeat.  [default: png]")
    script: bool = Option(
        False, "--script", help="Print the study's Python source instead of running it."
    )


class InspectFlags(Flags):
    """Show how a table is read: types, gaps, class balance, identifiers and likely leaks."""

    order = f"data target ignore as_json {READING}"
    data: str = Argument(..., metavar="DATA", help=_TABLE)


class ExportFlags(Flags):
    """Write rules, a tree or a scorecard as text that you can edit, SQL, PMML or Mermaid."""

    order = "model to proba dialect table output"
    to: str = flag(
        "text|sql|pmml|mermaid", "Rules to edit, a SELECT, PMML 4.4 or a flowchart.", default=...
    )
    proba: bool = Option(False, "--proba", help="In SQL or PMML, add each class's probability.")
    dialect: str | None = flag("NAME", "sqlite (the default), duckdb or postgres.")
    table: str | None = flag("NAME", "The table to select from; cases by default.")
