"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Model = Annotated[Path, Argument(metavar="MODEL", help="A model file written by fit.")]
Data = Annotated[str, Argument(metavar="DATA", help="A table; - reads standard input.")]
OptionalData = Annotated[
    str | None, Argument(metavar="DATA", help="A table; - reads standard input.")
]
Target = Annotated[str | None, Option(metavar="COL", help="The column that holds the class.")]
Domain = Annotated[
    str | None,
    Option(metavar="NAME", help="A bundled data set, such as mushroom, in place of DATA."),
]
ErrorCosts = Annotated[
    Path | None, Option("--costs", metavar="FILE", help="Error costs: true,predicted,cost.")
]
TestCosts = Annotated[
    Path | None, Option("--test-costs", metavar="FILE", help="Test prices: attribute,cost.")
]
Delays = Annotated[
    bool, Option("--delays", help="A delayed test commits to all tests that may follow it.")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a policy setting, such as beam_width=8."),
]
Seed = Annotated[int, Option(metavar="N", min=0, help="The seed of every random choice.")]
Json = Annotated[bool, Option("--json", help="Print JSON, with rates as fractions.")]
Output = Annotated[Path | None, Option("-o", "--output", metavar="FILE", help="Write to a file.")]
Budget = Annotated[
    float | None, Option(metavar="AMOUNT", help="The most to spend on tests for one case.")
]
Batch = Annotated[bool, Option("--batch", help="Order all of a case's tests at once.")]
Start = Annotated[
    Path | None, Option(metavar="FILE", help="Rules to begin from; LOCKED ones are kept.")
]
Hierarchies = Annotated[
    Path | None, Option(metavar="FILE", help="Groups of values: attribute,value,parent.")
]
Rules = Annotated[
    Path | None, Option(metavar="FILE", help="Edited rules to measure beside the model's own.")
]
SavedRules = Annotated[
    Path | None, Option("-o", "--output", metavar="MODEL", help="Save --rules as a model.")
]
Report = Annotated[
    Path | None, Option(metavar="OUT.html", help="Also write a report, as one HTML file.")
]
Jobs = Annotated[int | None, Option(metavar="N", help="Local processes; -1 is one per core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
MinAccuracy = Annotated[
    str | None, Option(metavar="SHARE", help="Aim at this accuracy or more, as 0.9 or 90%.")
]
MaxCost = Annotated[
    float | None, Option(metavar="AMOUNT", help="Aim at this cost per case or less.")
]
