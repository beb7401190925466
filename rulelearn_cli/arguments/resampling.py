"""The flags that `compare` and `tradeoff` share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Folds = Annotated[int | None, Option(metavar="N", help="Stratified folds.  [default: 5]")]
Repeats = Annotated[
    int | None, Option(metavar="N", help="Times to split again.  [default: 2, or 10 with a size]")
]
TrainSize = Annotated[
    float | None, Option(metavar="SIZE", help="Rows, or a share, to train on, in place of folds.")
]
TestSize = Annotated[
    float | None, Option(metavar="SIZE", help="Rows, or a share, to test on, in place of folds.")
]
Hide = Annotated[
    str | None,
    Option(
        metavar="RATE",
        help="Hide this share of the priced values, as 0.4 or 40%, for the policies to buy; "
        "of all values if none has a price.",
    ),
]
Ignore = Annotated[list[str] | None, Option(metavar="COL", help="Leave a column out.")]
Checkpoint = Annotated[
    Path | None, Option(metavar="FILE", help="Keep finished runs here, and resume from it.")
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw to a .png, .svg or .pdf file.")]
