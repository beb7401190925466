"""The profile of a model's training rows: counted when it is fitted, and kept through edits."""

from collections.abc import Sequence

import attrs
import numpy as np

from evaluators import Model, Problem
from evaluators.protocols import rules_of
from policies.model.profile.columns import ColumnProfile, stored
from policies.model.profile.parts import parts_of, tally_parts
from rulelearn.base import checks
from rulelearn.data import Schema

_SPARE = 100  # untested columns that are profiled too, in case an edit tests one
_SAMPLE = 20_000  # the most rows for those, and for the actions of a model that has no parts


@attrs.frozen
class Profile:
    """The training `cases`, and how they fell in `columns`, on the model's `parts` and `actions`.

    Each is a sum of weights, and `unit` is the most that one real row adds to it. What an edit
    without data left uncounted is None among the `parts`; the `actions` may then be empty.
    """

    cases: float
    unit: float
    columns: tuple[ColumnProfile, ...] = attrs.field(converter=checks.as_tuple)
    parts: tuple[float | None, ...] = attrs.field(converter=checks.as_tuple)
    actions: tuple[float, ...] = attrs.field(converter=checks.as_tuple)

    @classmethod
    def of(cls, model: Model, problem: Problem, tested: Sequence[str]) -> "Profile":
        if (importance := problem.importance) is not None:  # relative weights have any scale
            scale = problem.observed.sum() / problem.mass.sum()
            weights, importance = problem.mass * scale, importance * scale
            problem = attrs.evolve(problem, weights=weights, importance=importance)
        few = problem
        if len(problem) > _SAMPLE:
            few = problem.take(np.random.default_rng(0).choice(len(problem), _SAMPLE, False))
        sources = dict.fromkeys(tested, problem)
        sources |= dict.fromkeys(
            [n for n in problem.schema.names if n not in sources][:_SPARE], few
        )
        columns = [ColumnProfile.of(name, r.cases, r.weights) for name, r in sources.items()]
        parts = tally_parts(model, problem.cases, problem.weights)
        rows = problem if len(parts) else few
        actions = np.bincount(model.predict(rows.cases), rows.weights, len(problem.actions))
        unit = 1.0 if importance is None else importance[problem.mass > 0].max()
        return cls(
            float(problem.totals.sum()), float(unit), columns, stored(parts), stored(actions)
        )

    def carried(self, old: Model, decided: Sequence[float], new: Model) -> "Profile":
        """After an edit without data: the columns, and the parts that take the cases they took.

        `decided` has the cases of each old rule, which a tree's parts do not tell.
        """
        known = {part.key: n for part, n in zip(parts_of(old), self.parts, strict=True)}
        if decided and (rules := rules_of(old)):
            known |= {part.key: n for part, n in zip(parts_of(rules), decided, strict=True)}
        parts = [known.get(part.key) for part in parts_of(new)]
        actions = self.actions if new == old else actions_of(new, parts)
        return attrs.evolve(self, parts=parts, actions=actions)

    def fits(self, model: Model, schema: Schema, actions: int) -> bool:
        """Whether it could have been counted for this model."""
        groups = [(*column.counts, column.gaps or 0) for column in self.columns]
        groups += [self.actions, *((part or 0,) for part in self.parts)]
        most = self.cases * (1 + 1e-6) + 0.1  # for rounding
        return (
            0.99 < self.unit <= most < np.inf
            and all(min(group, default=0) >= 0 and sum(group) <= most for group in groups)
            and all(column.fits(schema) for column in self.columns)
            and len({column.name for column in self.columns}) == len(self.columns)
            and len(self.parts) == len(parts_of(model))
            and (not self.actions or (len(self.actions) == actions and sum(self.actions) > 0))
        )


def actions_of(model: Model, decided: Sequence[float | None]) -> list[float]:
    """The cases of each action, if the model has rules and the cases of each rule are known."""
    rules = rules_of(model)
    if rules is None or None in decided or len(decided) != len(rules.verdicts):
        return []
    return stored(np.bincount(rules.verdicts, np.array(decided, float), len(rules.actions)))
