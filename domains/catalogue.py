"""The bundled data sets, with their credits and stated costs."""

from importlib import resources

import attrs
import pandas as pd

from evaluators.costs import Costs
from rulelearn.errors import InputError, suggest

_OPEN = "UCI Machine Learning Repository; CC BY 4.0, as third parties state"
_TERMS = "UCI Machine Learning Repository, whose terms apply"

CREDITS = {
    "mushroom": f"Audubon Society Field Guide (1981); donor Jeff Schlimmer. {_OPEN}",
    "breast-cancer-ljubljana": (
        f"M. Zwitter and M. Soklic, Institute of Oncology, Ljubljana. {_OPEN}"
    ),
    "breast-cancer-wisconsin": f"William H. Wolberg, University of Wisconsin Hospitals. {_TERMS}",
    "ecoli": f"Kenta Nakai, Osaka University. {_TERMS}",
    "heart-cleveland": f"R. Detrano, A. Janosi, W. Steinbrunn and M. Pfisterer. {_OPEN}",
    "hypothyroid": f"Garavan Institute and J. Ross Quinlan. {_OPEN}",
    "credit-approval": f"Submitted by J. Ross Quinlan. {_TERMS}",
    "car": f"Marko Bohanec and Blaz Zupan. {_OPEN}",
    "vote": f"Congressional Quarterly Almanac 1984; donor Jeff Schlimmer. {_TERMS}",
}
_ALIASES = {"breast-cancer": "breast-cancer-ljubljana"}

# Provost says which error is the worse but gives no figures, so these are our own.
_COSTS = {
    "mushroom": Costs({("poisonous", "edible"): 100, ("edible", "poisonous"): 1}),
    "breast-cancer-ljubljana": Costs(
        {
            ("recurrence-events", "no-recurrence-events"): 5,
            ("no-recurrence-events", "recurrence-events"): 1,
        }
    ),
}


@attrs.frozen(eq=False)
class Domain:
    """A table, its labels, what its errors cost, and whom to credit."""

    name: str
    X: pd.DataFrame = attrs.field(repr=False)
    y: pd.Series = attrs.field(repr=False)
    costs: Costs
    credit: str


def load(name: str) -> Domain:
    """A bundled data set. Where no costs are stated for it, every error costs 1.

    >>> load("breast-cancer").X.shape
    (286, 9)
    """
    name = _ALIASES.get(name, name)
    if name not in CREDITS:
        raise InputError(f"there is no domain {name!r}; {suggest(name, [*CREDITS, *_ALIASES])}")
    with (resources.files("domains") / "data" / f"{name}.csv.gz").open("rb") as file:
        table = pd.read_csv(file, compression="gzip", keep_default_na=False, na_values=[""])
    costs = _COSTS.get(name, Costs())
    return Domain(name, table.drop(columns="class"), table["class"], costs, CREDITS[name])
