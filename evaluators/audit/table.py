"""An outcome for each group of rows."""

from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators.audit.groups import Groups
from evaluators.outcome import Outcome
from evaluators.uncertainty import Difference
from rulelearn.base import as_text

FEWEST = 30  # equal cases, below which a group or one of its classes is too small to judge


@attrs.frozen(eq=False)
class Group:
    """One group's outcome, and that of the `original` if the model is an edit of one."""

    name: str
    kind: str
    outcome: Outcome
    original: Outcome | None = None

    @property
    def rows(self) -> int:
        return int(np.count_nonzero(self.outcome.decisions.weights))

    @property
    def too_small(self) -> bool:
        return self.outcome.decisions.effective()[0] < FEWEST

    @property
    def difference(self) -> Difference | None:
        return self.outcome.against(self.original) if self.original else None

    def errors(self) -> list[dict[str, Any]]:
        """As the outcome's, with the cases of the true class and whether those are too few."""
        outcome = self.outcome
        sizes = zip(outcome.confusion.sum(axis=1), outcome.decisions.effective()[1], strict=True)
        marks = {
            label: {"class_cases": float(cases), "too_small": bool(equal < FEWEST)}
            for label, (cases, equal) in zip(outcome.classes, sizes, strict=True)
        }
        return [error | marks[error["true"]] for error in outcome.errors()]

    def as_dict(self) -> dict[str, Any]:
        figures = {
            "group": self.name,
            "kind": self.kind,
            "rows": self.rows,
            "too_small": self.too_small,
        }
        figures |= self.outcome.as_dict() | {"errors": self.errors()}
        if self.original and (difference := self.difference):
            figures |= {"original": self.original.as_dict()}
            figures |= {"difference": difference.as_dict()}
        return figures

    def as_row(self) -> dict[str, Any]:
        """Flat, for a DataFrame. A rate is of the true class, and NaN if the group has none."""
        row = {"group": self.name, "rows": self.rows, "cases": self.outcome.cases}
        row |= {"too_small": self.too_small}
        names = "cost cost_low cost_high error_cost test_cost baseline_cost accuracy"
        row |= {name: getattr(self.outcome, name) for name in names.split()}
        for share in self.outcome.shares():
            action = as_text(share["action"])
            row |= {f"share{end}({action})": share[f"share{end}"] for end in ("", "_low", "_high")}
        for error in self.errors():
            kind = f"{as_text(error['true'])}:{as_text(error['predicted'])}"
            row[f"rate({kind})"] = error["class_rate"] if error["class_cases"] else float("nan")
            row |= {f"rate_{end}({kind})": error[f"class_rate_{end}"] for end in ("low", "high")}
            row[f"too_small({kind})"] = error["too_small"]
        return row


@attrs.frozen(eq=False)
class Audit:
    """An outcome in `whole`, and in the `groups` of a `column`."""

    column: str
    whole: Outcome
    groups: tuple[Group, ...]

    @classmethod
    def of(
        cls,
        outcome: Outcome,
        values: pd.Series,
        most: int | None = None,
        original: Outcome | None = None,
    ) -> "Audit":
        """`values` has one for each of the outcome's rows, and `most` limits the groups."""
        found, groups = Groups.of(values, outcome.decisions, most), []
        for code, (name, kind) in enumerate(zip(found.names, found.kinds, strict=True)):
            rows = found.codes == code
            own = Outcome.with_rows(outcome.decisions.take(rows), outcome.includes_tests)
            before = original and Outcome.with_rows(
                original.decisions.take(rows), own.includes_tests
            )
            groups.append(Group(name, kind, own, before))
        return cls(found.column, outcome, tuple(groups))

    def as_dict(self) -> dict[str, Any]:
        return {"by": self.column, "groups": [group.as_dict() for group in self.groups]}

    def frame(self) -> pd.DataFrame:
        table = pd.DataFrame([group.as_row() for group in self.groups])
        table.attrs = {n: getattr(self.whole, n) for n in ("measured_on", "includes_tests")}
        return table
