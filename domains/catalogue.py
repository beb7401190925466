"""The bundled and simulated data sets, with their credits and stated costs."""

from importlib import resources
from pathlib import Path

import attrs
import pandas as pd

from domains.domain import Domain
from domains.simulated import dispatch, insurance
from evaluators import Costs
from evaluators.runs.userfiles import from_file, kind_of, placing_errors
from rulelearn import InputError, read_table
from rulelearn.base import StrPath, suggest, warn
from rulelearn.io.cells.labels import match_names
from rulelearn.io.roles import Roles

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
_TWO_CLASS = {"ecoli-two-class": "ecoli", "car-two-class": "car"}
_SIMULATORS = {
    "simulated-dispatch": dispatch.simulate_dispatch,
    "simulated-insurance": insurance.simulate_insurance,
}
_SIMULATED = "Simulated by this package; it describes no real customer or line"
_ALIASES = {
    "breast-cancer": "breast-cancer-ljubljana",
    "dispatch": "simulated-dispatch",
    "insurance": "simulated-insurance",
}
NAMES = (*CREDITS, *_TWO_CLASS, *_SIMULATORS)

_CLEAR, _RECURS = "no-recurrence-events", "recurrence-events"
_COSTS = {
    "simulated-dispatch": dispatch.COSTS,
    "simulated-insurance": insurance.COSTS,
    # Provost says which error is the worse but gives no figures, so these are our own.
    "mushroom": Costs({("poisonous", "edible"): 100, ("edible", "poisonous"): 1}),
    "breast-cancer-ljubljana": Costs({(_RECURS, _CLEAR): 5, (_CLEAR, _RECURS): 1}),
}


def load(name: str, *, data_dir: StrPath | None = None) -> Domain:
    """Load a bundled or simulated data set by name.

    Parameters
    ----------
    name : str
        A bundled set: `mushroom`, `breast-cancer-ljubljana` (or `breast-cancer`),
        `breast-cancer-wisconsin`, `ecoli`, `heart-cleveland`, `hypothyroid`, `credit-approval`,
        `car` or `vote`. `ecoli-two-class` and `car-two-class` keep the largest class and call the
        rest `other`. The simulated sets are `simulated-dispatch` (or `dispatch`) and
        `simulated-insurance` (or `insurance`).
    data_dir : str or path, optional
        A folder with your own copy. `NAME.csv` there, or in a folder just below it, is read in
        place of ours; its labels must be in a column `class`. `NAME` is the full name, less any
        `simulated-` or `-two-class`. If there is no such file, ours is used with a warning.

    Returns
    -------
    Domain
        The data. Mushroom, Ljubljana breast cancer and the simulated sets come with costs; in the
        others, every error costs 1.

    Raises
    ------
    InputError
        If the name is unknown, or `data_dir` is not a folder.

    Examples
    --------
    >>> load("breast-cancer").X.shape
    (286, 9)
    >>> load("insurance").name
    'simulated-insurance'
    """
    name = _ALIASES.get(name, name)
    if name not in NAMES:
        raise InputError(f"there is no domain {name!r}; {suggest(name, [*NAMES, *_ALIASES])}")
    if name in _TWO_CLASS:
        whole = load(_TWO_CLASS[name], data_dir=data_dir)
        in_largest = whole.y == whole.y.value_counts().idxmax()
        return attrs.evolve(whole, name=name, y=whole.y.astype(str).where(in_largest, "other"))
    costs = _COSTS.get(name, Costs())
    if data_dir is not None and (path := _find(name, Path(data_dir))):
        return Domain(str(path), *_split(read_table(path), path), costs, "")
    if name in _SIMULATORS:
        return Domain(name, *_SIMULATORS[name](), costs, _SIMULATED)
    with (resources.files("domains") / "data" / f"{name}.csv.gz").open("rb") as file:
        table = pd.read_csv(file, compression="gzip", keep_default_na=False, na_values=[""])
    return Domain(name, *_split(table, name), costs, CREDITS[name])


def named(spec: str) -> Domain:
    """A bundled data set by name, or FILE.py:NAME for a `Domain` or a function that makes one."""
    if ".py:" not in spec:
        if spec.endswith(".py"):
            raise InputError(f"say which domain to use from {spec}: {spec}:NAME")
        return load(spec)
    found = from_file(spec)
    if called := callable(found):
        with placing_errors(spec.rpartition(":")[0]):
            found = found()
    if not isinstance(found, Domain):
        raise InputError(
            f"{spec} {'returns' if called else 'is'} {kind_of(found)}, not a Domain; "
            "make one with domains.Domain(name, X, y, costs)"
        )
    return found


def _split(table: pd.DataFrame, source: StrPath) -> tuple[pd.DataFrame, pd.Series]:
    target = Roles.of(table).target or match_names(["class"], list(table)).get("class")
    if target is None:
        raise InputError(f"{source} has no column 'class'; give that name to its labels")
    return table.drop(columns=target), table[target]


def _find(name: str, folder: Path) -> Path | None:
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}; give one that holds the data as CSV files")
    stem = name.removeprefix("simulated-")
    for path in [folder / f"{stem}.csv", *sorted(folder.glob(f"*/{stem}.csv"))]:
        if path.is_file():
            return path
    warn(f"{folder} has no {stem}.csv, so the built-in {name} is used")
    return None
