"""One table, its splits and its terms; and one contender's run on one split."""

import time
import traceback
from collections.abc import Collection
from pathlib import Path
from types import FrameType
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators.buying import NO_PRICES, hidden_mask
from evaluators.comparison.contenders.protocols import Contender, TrialTerms
from evaluators.comparison.resampling import Resampling
from evaluators.comparison.statistics import Estimate, corrected
from evaluators.costs import CostMatrix, Costs
from evaluators.costs.folds import for_folds
from evaluators.outcome import ACTION, Outcome, encode_labels
from evaluators.problem import Problem
from evaluators.publishing.provenance import Provenance
from evaluators.runs.fingerprint import is_users
from evaluators.runs.notices import collecting
from evaluators.splits import Keys, Split, fewer, on_a_fold
from evaluators.weighting import stakes
from rulelearn import released
from rulelearn.base import Codes, Floats, InputError, Mask, listing, progress, warn
from rulelearn.base.errors import AbsentClassWarning, UnseenValueWarning
from rulelearn.data import Prevalence, Sampling, as_frame
from rulelearn.data.columns import typed_table
from rulelearn.data.encoding import column_options
from rulelearn.data.frames import as_column
from rulelearn.data.sampling import at_prevalence
from rulelearn.data.splitting import Splitting, refuse_single, splitting_in
from rulelearn.data.weights import Weights, weights_in
from rulelearn.io.cells.ordinal import Types

# Splitting alone causes these warnings: a rare value or class falls on one side only.
_OF_SPLITTING = (UnseenValueWarning, AbsentClassWarning)
_UNEVEN = 3  # the largest test side over the smallest


@released.with_later_fields
@attrs.frozen(kw_only=True)
class Run:
    """The plain figures of one run, or the `error` that ended it."""

    confusion: list[list[float]] | None = None
    error_total: float = 0.0
    test_total: float = 0.0
    rules: int | None = None
    conditions: int | None = None
    seconds: float = 0.0
    warnings: list[str] = attrs.field(factory=list)
    error: str = ""
    size: int | None = None


@released.with_later_fields
@attrs.frozen(eq=False)
class Trial:
    """Everything but the contenders. `scheme` says in words what the `splits` are.

    Only the `priced` columns have values hidden; or all of them, if none has a price.
    Test rows count by their `weights` in the whole table, of which `sampling` is the record.
    `splitting` is that of the `groups` and `times` that the splits keep to.
    """

    X: pd.DataFrame
    y: pd.Series
    labels: Codes
    matrix: CostMatrix
    amounts: Floats
    priced: Mask
    stakes: Floats
    terms: TrialTerms
    splits: tuple[Split, ...]
    scheme: str
    weights: Floats | None = None
    sampling: Sampling | None = None
    groups: Codes | None = None
    times: Codes | None = None
    splitting: Splitting | None = None

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        costs: Costs | None,
        resampling: Resampling,
        types: Types | None,
        ignore: Collection[str],
        *,
        prevalence: Prevalence | None = None,
        weight_column: str | None = None,
        weights_as: str | None = None,
        group_column: str | None = None,
        time_column: str | None = None,
        **buying: Any,
    ) -> "Trial":
        """Whatever is wrong with the table or its costs is refused here, before any run."""
        frame, y = as_frame(X), as_column(y)
        column, ignore = weights_in(frame, y, weight_column, ignore)
        apart = splitting_in(frame, y, ignore, group_column, time_column, resampling.groups)
        frame = typed_table(frame, *column_options(frame, types, apart["ignore"]))
        problem = Problem.of(frame, y, costs, types=types, **apart)
        refuse_single(splitting := problem.splitting, problem.times)
        named = problem.split_columns
        given = Weights.of(column, len(frame), weights_as)
        used, stated = at_prevalence(given, problem.labels, problem.classes, prevalence)
        terms = TrialTerms(
            costs=for_folds(costs or Costs(), problem.schema),
            types=dict(types or {}),
            ignore=problem.schema.ignored,
            seed=resampling.random_state,
            schema=problem.schema,
            prevalence=stated or None,
            weight_column=given.column,
            weights_as=given.kind,
            group_column=named.group_column,
            time_column=named.time_column,
            groups=None if named.group_column else problem.groups,
            **buying,
        )
        priced = np.array(problem.schema.names, dtype=object)[problem.tariff.for_sale]
        if len(priced) and terms.hide is None:
            warn("no value is hidden, so no test is paid for; hide 1 to charge for every value")
        if terms.hide and not len(priced):
            warn(NO_PRICES)
        labels = pd.Series(problem.classes).array.take(problem.labels)
        target = pd.Series(labels, index=frame.index, name=getattr(y, "name", None))
        table = frame, target, problem.labels, problem.costs, problem.amounts
        drawn = resampling.draw(frame, target, Keys.of(problem), splitting)
        for number, (_, test) in enumerate(drawn[0], 1):
            if not used.mass(len(frame))[test].any():
                raise InputError(f"the test rows of split {number} all weigh 0; remove such rows")
        weighting = used.values, Sampling.of(problem.labels, problem.classes, given, used, stated)
        if splitting:
            _warn_of_absent(problem, drawn[0])
            _warn_of_uneven(drawn[0])
        rest: Any = *drawn, *weighting, problem.groups, problem.times, splitting
        return cls(*table, frame.columns.isin(priced), stakes(problem), terms, *rest)

    def fewer(self, train: Codes, size: int, rng: np.random.Generator) -> Codes:
        """About `size` of some training rows: stratified, of whole groups, or the latest."""
        return train[fewer(Keys.of(self).take(train), size, rng)]

    def estimate(self, values: Floats, confidence: float) -> Estimate:
        """The mean of a figure over the splits. It has no more evidence than there are groups."""
        train, test = np.mean([[len(rows) for rows in split] for split in self.splits], axis=0)
        groups = self.splitting.groups if self.splitting else None
        return corrected(values, test / train, confidence, groups)

    def provenance(self, name: str | None = None) -> Provenance:
        terms = self.terms
        return Provenance.of(
            self.X, self.y, terms.costs, seed=terms.seed, splits=self.splits, name=name
        )

    def known(self, split: int) -> pd.DataFrame:
        """A split's test rows, less the values hidden from every contender."""
        rows = self.X.iloc[self.splits[split][1]]
        if not self.terms.hide:
            return rows
        rng = np.random.default_rng([self.terms.seed, split, 1])
        return rows.mask(hidden_mask(len(rows), self.priced, self.terms.hide, rng))

    def run(self, contender: Contender, split: int) -> Run:
        began = time.perf_counter()
        with collecting() as messages, progress.listening(None):
            try:
                run = self._measured(contender, split)
            except Exception as error:  # one contender's fault must not end the others' runs
                run = Run(error=_explained(error))
        kept = dict.fromkeys(str(one) for one in messages if not isinstance(one, _OF_SPLITTING))
        return attrs.evolve(run, seconds=time.perf_counter() - began, warnings=list(kept))

    def _measured(self, contender: Contender, split: int) -> Run:
        train, test = self.splits[split]
        with on_a_fold():
            model = contender.fit(self._rows(train), self.y.iloc[train], self.terms.take(train))
        decided = contender.decide(model, self.known(split), self.X.iloc[test], self.terms)
        if len(decided.predictions) != len(test):
            raise InputError(f"it gave {len(decided.predictions)} predictions for {len(test)} rows")
        actions = encode_labels(decided.predictions, len(test), self.matrix.actions, ACTION)
        outcome = self.outcome(split, actions, decided.spent)
        return Run(
            confusion=outcome.confusion.tolist(),
            error_total=float(outcome.error_total),
            test_total=outcome.test_total,
            rules=decided.rules,
            conditions=decided.conditions,
            size=decided.size,
        )

    def _rows(self, train: Codes) -> pd.DataFrame:
        """With times in text as their ranks: part of a table may not show how to read its dates."""
        rows, name = self.X.iloc[train], self.terms.time_column
        if name is None or self.times is None or name in self.matrix.columns:
            return rows
        return (
            rows if rows[name].dtype.kind in "iufmM" else rows.assign(**{name: self.times[train]})
        )

    def outcome(self, split: int, actions: Codes, spent: Floats | None = None) -> Outcome:
        test = self.splits[split][1]
        rows = None if self.weights is None else self.weights[test], self.amounts[test]
        found = Outcome.of(self.matrix, self.labels[test], actions, *rows, spent)
        return attrs.evolve(found, measured_on="held-out", includes_tests=self.includes_tests)

    @property
    def includes_tests(self) -> bool | None:
        return self.terms.hide is not None if self.priced.any() else None

    @property
    def method(self) -> str:
        """How the figures were measured, in a sentence or two."""
        terms = self.terms
        text = (
            f"Measured on held-out rows: {self.scheme}, from {len(self.X):,} rows with seed "
            f"{terms.seed}, the same for all."
        )
        if self.splitting and not any(map(Keys.of(self).breach, *zip(*self.splits, strict=True))):
            text += f" Each split {self.splitting.in_words()}, as does a policy's own validation."
        if self.sampling:
            text += f" In learning and in every figure, the rows {self.sampling.in_words()}."
        if terms.hide is None:
            uncharged = self.includes_tests is False
            return text + " Every value was known, so no test was charged for." * uncharged
        text += f" The same {terms.hide * 100:g}% of"
        if not self.priced.any():
            return f"{text} their values were hidden from each, and none could be bought."
        text += " priced values were hidden from each, to be bought "
        text += "in one batch" if terms.batch else "one by one"
        return text + ("." if terms.budget is None else f" for at most {terms.budget:g} a case.")


def _warn_of_absent(problem: Problem, drawn: tuple[Split, ...]) -> None:
    """Whole groups and periods may leave a class out of a side, which stratifying would not."""
    sides = "train on, so no model learns it", "test on, so it does not count"
    for side, words in enumerate(sides):
        counts = [np.bincount(problem.labels[s[side]], None, len(problem.classes)) for s in drawn]
        if (absent := np.array(counts) == 0).any():
            classes = listing([problem.classes[n] for n in np.flatnonzero(absent.any(axis=0))])
            warn(
                f"in {absent.any(axis=1).sum()} of {len(drawn)} splits, a class has no row to "
                f"{words} there: {classes}"
            )


def _warn_of_uneven(drawn: tuple[Split, ...]) -> None:
    sizes = [len(test) for _, test in drawn]
    if max(sizes) > _UNEVEN * min(sizes):
        warn(
            f"the splits test on {min(sizes):,} to {max(sizes):,} rows, and each counts the same, "
            "so the means favour the rows of the small ones; fewer folds may be more even"
        )


def _explained(error: Exception) -> str:
    """A failure's message. For a bug, also its kind and the last line of the user's that ran."""
    if isinstance(error, InputError):
        return str(error).strip() or "failed"
    places = [
        f" ({Path(file).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (file := _file_of(frame)).endswith(".py") and is_users(frame.f_globals.get("__name__"))
    ]
    first, *rest = f"{type(error).__name__}: {error}".strip().splitlines()
    return "\n".join([first + "".join(places[-1:]), *rest])


def _file_of(frame: FrameType) -> str:
    """Code that cloudpickle sent to a worker has lost its file's name, which its globals keep."""
    name = frame.f_code.co_filename
    return str(frame.f_globals.get("__file__")) if name == "<dynamic-code>" else name
