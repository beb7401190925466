"""What a study returns, and how it reads as text."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import attrs
import pandas as pd

from evaluators import Comparison
from rulelearn import InputError
from rulelearn.base import checks

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RATES = ("accuracy", "risky_rate", "missing")
_FIGURES = ["accuracy", "risky_rate", "cost", "error_cost", "test_cost", "rules"]


@attrs.frozen
class Claim:
    """Something that a paper says, whether this run bears it out, and the figures that decide."""

    text: str
    holds: bool = attrs.field(converter=bool)
    evidence: str

    def __str__(self) -> str:
        return f"{'Holds' if self.holds else 'Does not hold'}: {self.text}. {self.evidence}."


@attrs.frozen(eq=False, kw_only=True)
class Study:
    """A study's results. Every row has a `setting`; columns named `paper_...` are the paper's.

    Rates are fractions of all test cases, and costs are per case unless the name says otherwise.
    """

    title: str
    method: str
    rows: pd.DataFrame = attrs.field(repr=False)
    claims: tuple[Claim, ...] = attrs.field(converter=checks.as_tuple)
    figures: Mapping[str, "Figure"] = attrs.field(repr=False)

    def __str__(self) -> str:
        table = self.table().to_string(index=False)
        return "\n".join([self.title, "", table, "", *self.notes, "", self.method])

    @property
    def notes(self) -> list[str]:
        return [str(claim) for claim in self.claims]

    def table(self) -> pd.DataFrame:
        """The rows as text, with rates in percent and each standard error beside its mean."""
        shown = pd.DataFrame({name: _texts(name, self.rows[name]) for name in self.rows})
        for name in self.rows:
            if f"{name}_se" in shown:
                errors = shown.pop(f"{name}_se").str.rstrip("%")
                shown[name] += (" +-" + errors).where(errors != "-", "")
        return shown

    def as_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "method": self.method,
            "rows": self.rows.astype(object).where(self.rows.notna(), None).to_dict("records"),
            "claims": [attrs.asdict(claim) for claim in self.claims],
        }


def _texts(name: str, column: pd.Series) -> pd.Series:
    figure = name.removeprefix("paper_").removesuffix("_se")
    if figure in _RATES:
        form = {"risky_rate": "{:.3%}", "missing": "{:.0%}"}.get(figure, "{:.1%}")
    elif figure in ("rules", "candidates"):
        form = "{:,.0f}"
    elif pd.api.types.is_float_dtype(column):
        size = column.abs().max()
        form = "{:,.0f}" if size >= 1000 else "{:.1f}" if size >= 2 else "{:.3g}"
    else:
        form = "{}"
    return column.map(lambda value: "-" if pd.isna(value) else form.format(value))


def means(comparison: Comparison) -> pd.DataFrame:
    """A row of mean figures per `setting`, in the order given, with their standard errors as `_se`.

    A standard error says how far the mean moves with the seed on this table, not on new data.
    A failed run is refused, since a mean of the others would hide it.
    """
    runs = comparison.runs
    for run in runs[runs["status"] == "failed"].head(1).itertuples():
        raise InputError(f"the setting {run.policy!r} failed: {run.error}")
    groups = runs.rename(columns={"policy": "setting"}).groupby("setting", sort=False)[_FIGURES]
    return groups.mean().join(groups.sem().add_suffix("_se"))
