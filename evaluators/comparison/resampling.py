"""The train and test rows on which every contender is measured."""

import copy
from itertools import chain
from typing import Any

import attrs
import numpy as np

from evaluators import splits
from evaluators.splits import Split
from rulelearn.base import Codes, InputError, checks

_size = checks.such_that(
    lambda size: size > 0 and (size < 1 or size % 1 == 0),
    "a number of rows, or a share between 0 and 1",
    optional=True,
)


@attrs.frozen(eq=False)
class Resampling:
    """Repeated stratified folds, repeated stratified samples of given sizes, or a splitter.

    A repeat's rows depend only on the seed and its number, so more repeats extend fewer.
    """

    folds: int | None = attrs.field(default=None, validator=checks.whole(2, optional=True))
    repeats: int | None = attrs.field(default=None, validator=checks.whole(1, optional=True))
    train_size: float | None = attrs.field(default=None, validator=_size)
    test_size: float | None = attrs.field(default=None, validator=_size)
    cv: Any = None
    groups: Any = None
    random_state: int = attrs.field(default=0, validator=checks.whole(0))

    def __attrs_post_init__(self) -> None:
        if self.cv is not None and (self.folds or self.repeats or self._sized):
            raise InputError("cv decides the splits; leave out folds, repeats and sizes")
        if self.folds and self._sized:
            raise InputError("give folds, or a train or test size, not both")
        if self.groups is not None and not hasattr(self.cv, "split"):
            raise InputError("groups need a splitter that keeps them whole, as cv=GroupKFold(5)")

    @property
    def _sized(self) -> bool:
        return bool(self.train_size or self.test_size)

    def draw(self, X: Any, y: Any, labels: Codes) -> tuple[tuple[Split, ...], str]:
        """The splits, and a phrase that says what they are."""
        if checks.is_number(self.cv):
            return attrs.evolve(self, cv=None, folds=self.cv, repeats=1).draw(X, y, labels)
        if self.cv is not None:
            drawn = self._given(X, y)
            source = f" by {type(self.cv).__name__}" if hasattr(self.cv, "split") else ", as given"
            return drawn, f"{_counted(drawn, 'split')}{source}"
        if self._sized:
            train, test = self._sizes(len(labels))
            drawn = tuple(splits.sample(labels, train, test, rng) for rng in self._generators(10))
            samples = _counted(drawn, "stratified sample")
            return drawn, f"{samples} of {train} training and {test} test rows"
        count = self.folds or 5
        if count > len(labels):
            raise InputError(f"{len(labels)} rows cannot make {count} folds; use fewer folds")
        dealt = [splits.folds(labels, count, rng) for rng in self._generators(2)]
        again = f", repeated {len(dealt)} times" if len(dealt) > 1 else ""
        return tuple(chain(*dealt)), f"{count} stratified folds{again}"

    def _generators(self, usual: int) -> list[np.random.Generator]:
        return [np.random.default_rng([self.random_state, n]) for n in range(self.repeats or usual)]

    def _sizes(self, rows: int) -> tuple[int, int]:
        train, test = (
            None if size is None else round(size * rows if size < 1 else size)
            for size in (self.train_size, self.test_size)
        )
        shares = (self.train_size or 1) + (self.test_size or 1)
        train = rows - (test or 0) if train is None else train
        test = rows - train if test is None else min(test, rows - train) if shares <= 1 else test
        if min(train, test) < 1 or train + test > rows:
            raise InputError(
                f"{rows} rows cannot give {max(train, 0)} to train on and {max(test, 0)} to test "
                "on; change the sizes so that each side has some"
            )
        return train, test

    def _given(self, X: Any, y: Any) -> tuple[Split, ...]:
        splitter, rows = self.cv, np.arange(len(X))
        try:
            if getattr(splitter, "random_state", 0) is None:
                splitter = copy.copy(splitter)
                splitter.random_state = self.random_state
            pairs = splitter.split(X, y, self.groups) if hasattr(splitter, "split") else splitter
            drawn = tuple((rows[train], rows[test]) for train, test in pairs)
        except (TypeError, ValueError, IndexError) as error:
            raise InputError(
                f"cv must be a scikit-learn splitter or (train, test) row positions: {error}"
            ) from error
        if not drawn:
            raise InputError("cv gave no splits")
        for number, (train, test) in enumerate(drawn, 1):
            if not (np.size(train) and np.size(test)) or np.isin(test, train).any():
                raise InputError(f"split {number} of cv needs train and test rows that differ")
        return drawn


def _counted(drawn: tuple[Split, ...], noun: str) -> str:
    return f"{len(drawn)} {noun}{'s' * (len(drawn) > 1)}"
