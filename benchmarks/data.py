"""The benchmark tables, in the one form that every learner is given, and their folds."""

from collections.abc import Iterable
from pathlib import Path

import attrs
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

import domains
from benchmarks.task import Price
from rulelearn import InputError

REFERENCE = (
    "adult",
    "ann-thyroid",
    "german-credit",
    "hepatitis",
    "liver-bupa",
    "pima",
    "steel-plates-faults",
)
WIDE_TWO_CLASSES = (
    "compas", "hmeq", "horse-colic", "icu-mortality", "ionosphere", "kr-vs-kp", "magic",
    "mammography", "online-shoppers", "phoneme", "sonar", "spambase", "taiwan-default",
    "telco-churn",
)  # fmt: skip
WIDE = (
    *WIDE_TWO_CLASSES,
    "cmc", "dermatology", "letter", "pendigits", "segment", "soybean", "vehicle", "wine-quality",
)  # fmt: skip
PRICED = (
    "annealing", "breast", "car", "diabetes", "flare", "glass", "heart", "hepatitis", "iris", "krk",
    "mushroom", "nursery", "soybean", "tictactoe", "wine",
)  # fmt: skip
_FILES = {name: f"reference/{name}.csv" for name in REFERENCE}
_FILES |= {name: f"suite/{name}.csv.gz" for name in WIDE}
_FILES |= {f"priced/{name}": f"priced/{name}.csv.gz" for name in PRICED}


def table(
    name: str, data_dir: Path | None, *, positive: str | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """Numbers stay numbers, and all else is categories of text. `positive` is the last class."""
    if name in _FILES:
        X = pd.read_csv(_file(data_dir, _FILES[name]), keep_default_na=False, na_values=[""])
        y = X.pop("class")
    else:
        domain = domains.load(name)
        X, y = domain.X, domain.y
    y = pd.Series(y, name="class").astype(str)
    labels = sorted(set(y), key=lambda label: (label == positive, label))
    if positive is not None and positive not in labels:
        raise InputError(f"{name} has no class {positive!r}: use the table as published")
    plain = pd.DataFrame({column: _plain(X[column]) for column in X})
    return plain, y.astype(pd.CategoricalDtype(labels))


def prices(name: str, data_dir: Path | None) -> tuple[Price, ...]:
    own = f"{name}.prices.csv" if name.startswith("priced/") else f"reference/prices/{name}.csv"
    rows = records(own, data_dir)[list(attrs.fields_dict(Price))]
    return tuple(Price(*row) for row in rows.itertuples(index=False))


def records(name: str, data_dir: Path | None) -> pd.DataFrame:
    """A small CSV file of the data folder, as it stands."""
    return pd.read_csv(_file(data_dir, name), keep_default_na=False)


def folds(y: pd.Series, *, splits: int = 5, seeds: Iterable[int] = range(3)) -> np.ndarray:
    """Stratified cross-validation, repeated for each seed, as `Task.held_out`."""
    rows = np.arange(len(y))
    splitters = (StratifiedKFold(splits, shuffle=True, random_state=seed) for seed in seeds)
    return np.array([np.isin(rows, test) for cv in splitters for _, test in cv.split(rows, y)])


def plain_folds(y: pd.Series, *, splits: int, seed: int) -> np.ndarray:
    """Cross-validation without regard to class, as `Task.held_out`."""
    rows, splitter = np.arange(len(y)), KFold(splits, shuffle=True, random_state=seed)
    return np.array([np.isin(rows, test) for _, test in splitter.split(rows)])


def holdout(y: pd.Series, *, share: float = 0.3, seed: int = 0) -> np.ndarray:
    """One stratified split, as `Task.held_out`."""
    rows = np.arange(len(y))
    _, test = train_test_split(rows, test_size=share, stratify=y.cat.codes, random_state=seed)
    return np.isin(rows, test)[None]


def all_rows(y: pd.Series) -> np.ndarray:
    return np.zeros((1, len(y)), dtype=bool)


def flat_costs(y: pd.Series, cost: float = 1.0) -> np.ndarray:
    """The matrix in which every error costs the same."""
    return cost * (1 - np.eye(len(y.cat.categories)))


def rare_costs(y: pd.Series, miss: float) -> np.ndarray:
    """For two classes: missing the rarer costs `miss`, and a false alarm 1."""
    matrix = flat_costs(y)
    matrix[np.bincount(y.cat.codes).argmin()] *= miss
    return matrix


def _file(data_dir: Path | None, name: str) -> Path:
    if data_dir is None:
        raise InputError(f"{name} is not bundled: name its folder with --data-dir")
    path = data_dir / name
    if not path.is_file():
        raise InputError(f"{path} is missing: docs/reference/benchmarks.md lists the data files")
    return path


def _plain(column: pd.Series) -> pd.Series:
    if pd.api.types.is_any_real_numeric_dtype(column):
        return column.astype(float)
    return column.astype(object).map(str, na_action="ignore").astype("category")
