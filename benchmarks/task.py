"""What every learner is given and hands back, and how both cross between environments.

This module and `benchmarks.learners` also run in the peers' environments, where only attrs,
numpy and pandas can be counted on, in other versions than ours. So nothing here is pickled.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np
import pandas as pd


@attrs.frozen
class Price:
    """`discounted_cost` applies once another test of a non-empty `group` is bought."""

    attribute: str
    cost: float
    discounted_cost: float
    group: str = ""


@attrs.frozen(eq=False, kw_only=True)
class Task:
    """A table, its folds and its costs.

    Columns of `X` are numeric or category; `y` is category. `held_out` has a row of booleans
    per fold; a fold that holds out nothing is a fit on all rows. `matrix` is true class by
    predicted class, in the order of `labels`. `hidden` marks the cells that must be bought.
    """

    X: pd.DataFrame
    y: pd.Series
    held_out: np.ndarray
    matrix: np.ndarray
    prices: tuple[Price, ...] = ()
    hidden: np.ndarray | None = None

    @property
    def labels(self) -> list[str]:
        return list(self.y.cat.categories)

    @property
    def codes(self) -> np.ndarray:
        return self.y.cat.codes.to_numpy()

    def folds(self) -> Iterator["Fold"]:
        for test in self.held_out:
            if not test.any():  # No copy, so that peak memory counts the table once.
                yield Fold(self, self.X, self.y, self.X[:0], None)
                continue
            hidden = None if self.hidden is None else self.hidden[test]
            yield Fold(self, self.X[~test], self.y[~test], self.X[test], hidden)

    def first_fold(self) -> Self:
        return attrs.evolve(self, held_out=self.held_out[:1])

    def bill(self, bought: Iterable[str]) -> float:
        """The price of one case's tests, in order, each paid for once."""
        prices = {price.attribute: price for price in self.prices}
        total, groups = 0.0, set()
        for price in (prices[name] for name in dict.fromkeys(bought)):
            total += price.discounted_cost if price.group and price.group in groups else price.cost
            groups.add(price.group)
        return total

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for name, array in self._arrays().items():
            digest.update(f"{name}{array.shape}{array.dtype}".encode() + array.tobytes())
        return digest.hexdigest()

    def save(self, path: Path) -> None:
        np.savez(path, **self._arrays())

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            header = json.loads(file["header"].item())
            *columns, y = (
                _column(file[f"column{index}"], name, values)
                for index, (name, values) in enumerate(header["columns"])
            )
            return cls(
                X=pd.DataFrame({column.name: column for column in columns}, copy=False),
                y=y,
                held_out=file["held_out"],
                matrix=file["matrix"],
                prices=tuple(Price(*price) for price in header["prices"]),
                hidden=file.get("hidden"),
            )

    def _arrays(self) -> dict[str, Any]:
        columns = [column for _, column in self.X.items()] + [self.y]
        header = {
            "columns": [(c.name, list(c.cat.categories) if nominal(c) else None) for c in columns],
            "prices": [attrs.astuple(price) for price in self.prices],
        }
        return {
            "header": np.array(json.dumps(header)),
            "held_out": self.held_out,
            "matrix": self.matrix,
            **({} if self.hidden is None else {"hidden": self.hidden}),
            **{
                f"column{index}": (column.cat.codes if nominal(column) else column).to_numpy()
                for index, column in enumerate(columns)
            },
        }


@attrs.frozen(eq=False)
class Fold:
    """Training rows with their labels, and held-out rows without."""

    task: Task
    X: pd.DataFrame
    y: pd.Series
    unseen: pd.DataFrame
    hidden: np.ndarray | None

    @property
    def codes(self) -> np.ndarray:
        return self.y.cat.codes.to_numpy(dtype=np.int64)


def _integers(values: Iterable[Any]) -> tuple[int, ...]:
    return tuple(map(int, values))


@attrs.frozen(kw_only=True)
class Answer:
    """One learner on one fold.

    `predicted` holds a class code per held-out row, and `spent` the mean bill for tests.
    `rules` counts the default too, and a tree's leaves; `conditions` counts those of all the
    rules, a tree's splits, or a linear model's columns. `estimate` is the cost that our model
    expected, with the ends of its interval. `seconds` is the timed call alone.
    """

    seconds: float
    predicted: tuple[int, ...] = attrs.field(default=(), converter=_integers)
    rules: int | None = None
    conditions: int = 0
    estimate: tuple[float, ...] = attrs.field(default=(), converter=tuple)
    spent: float = 0.0
    peak_bytes: int = 0


def nominal(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _column(array: np.ndarray, name: str, values: list[str] | None) -> pd.Series:
    data = array if values is None else pd.Categorical.from_codes(array, values)
    return pd.Series(data, name=name, copy=False)
