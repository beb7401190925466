"""What a check for drift found, as data and in words."""

from typing import Any

import attrs
import pandas as pd

from rulelearn.base import printable
from rulelearn.base.percents import rough
from rulelearn.notation.layout import figure

COLUMN_KINDS = ("values", "new values", "gaps")
_VERBS = {"rule": "decides", "line": "holds for", "leaf": "decides", "question": "stops"}
_SIZES = ((0.25, "large"), (0.1, "moderate"), (0.0, "slight"))  # by the least PSI


@attrs.frozen
class Check:
    """One comparison with training: a `kind` of check on the column or part that has this `name`.

    `then` and `now` are the shares of the cases that `detail` describes. `p_value` allows for all
    the checks made, and is None where the training share cannot be trusted enough to judge.
    """

    kind: str
    name: str
    detail: str
    then: float
    now: float
    psi: float
    p_value: float | None
    moved: bool = False

    @property
    def size(self) -> str:
        """The PSI in a word."""
        return next((word for least, word in _SIZES if self.psi >= least), "slight")

    def __str__(self) -> str:
        now, then = rough(self.now, self.then), rough(self.then, self.now)
        against = f"against {then} in training (PSI {self.psi_text}, {self.size})"
        if self.kind in COLUMN_KINDS:
            whole = "cases" if self.kind == "gaps" else "its values"
            return f"{self.name} is {self.detail} in {now} of {whole}, {against}"
        if self.kind == "action":
            return f"the decision is {self.name} in {now} of cases, {against}"
        return f"{self.name} {_VERBS[self.kind]} {now} of cases, {against}: {self.detail}"

    @property
    def psi_text(self) -> str:
        return "under 0.001" if 0 < self.psi < 0.001 else f"{self.psi:.{2 + (self.psi < 0.1)}f}"


@attrs.frozen(repr=False)
class Drift:
    """How new rows differ from a model's training rows, as `PolicyClassifier.drift` finds it.

    It is true if the data has `moved`, and prints as `rulelearn drift` does.

    Parameters
    ----------
    rows
        The number of new rows.
    training_cases
        The number of training cases, or None if the model does not tell.
    checks
        Every comparison made. Each has the fields that `table` lists.
    notes
        What could not be checked, and whatever else bears on the result.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 50}), ["edible", "poisonous"] * 50
    >>> model = PolicyClassifier("cs-bayes").fit(X, y)
    >>> model.drift(X).moved
    False
    >>> print(model.drift(X.where(X.index.to_series() < 80)).findings[0])
    odor is missing in 20.0% of cases, against 0% in training (PSI 1.56, large)
    """

    rows: int
    training_cases: float | None
    checks: tuple[Check, ...]
    notes: tuple[str, ...]

    @property
    def moved(self) -> bool:
        """Whether any check found more of a change than chance explains."""
        return any(check.moved for check in self.checks)

    def __bool__(self) -> bool:
        return self.moved

    @property
    def findings(self) -> list[Check]:
        """The checks that moved: columns first, and in each group the largest PSI first."""
        moved = [check for check in self.checks if check.moved]
        return sorted(moved, key=lambda check: (check.kind not in COLUMN_KINDS, -check.psi))

    @property
    def verdict(self) -> str:
        """The result in a sentence."""
        rows = f"{self.rows:,} {'row' if self.rows == 1 else 'rows'}"
        cases = self.training_cases
        against = f"{rows} against {figure(round(cases))} in training" if cases else rows
        judged = sum(check.p_value is not None for check in self.checks)
        count = f"{len(self.findings) or 'none'} of {judged:,} checks found a change, on {against}"
        if judged == 1:
            count = f"the one check found {'a' if self.moved else 'no'} change, on {against}"
        if not self.moved:
            return f"No sign of drift: {count}."
        slight = all(check.size == "slight" for check in self.findings)
        return f"The data has moved{', but only slightly' * slight}: {count}."

    def table(self) -> pd.DataFrame:
        """A row per check: `kind`, `name`, `detail`, `then`, `now`, `psi`, `p_value`, `moved`."""
        rows = map(attrs.astuple, self.checks)
        return pd.DataFrame(rows, columns=list(attrs.fields_dict(Check))).astype({"p_value": float})

    def as_dict(self) -> dict[str, Any]:
        """The result in plain values, as `--json` prints it."""
        return {
            "moved": self.moved,
            "rows": self.rows,
            "training_cases": self.training_cases,
            "findings": list(map(str, self.findings)),
            "checks": [attrs.asdict(check) | {"size": check.size} for check in self.checks],
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        found = self.findings
        columns = [f"  {check}" for check in found if check.kind in COLUMN_KINDS]
        actions = [f"  {check}" for check in found if check.kind == "action"]
        parts = [f"  {c}" for c in found if c.kind not in (*COLUMN_KINDS, "action")]
        lines = [self.verdict]
        for heading, group in (("Columns", columns), ("Model", parts), ("Decisions", actions)):
            rest = [f"  and {len(group) - 20:,} more, none larger"] * (len(group) > 20)
            lines += ["", heading, *group[:20], *rest] * bool(group)
        return "\n".join(map(printable, [*lines, *[""] * bool(self.notes), *self.notes]))

    __repr__ = __str__
