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

RATES = {"accuracy": "{:.1%}", "risky_rate": "{:.3%}", "missing": "{:.0%}"}  # and their formats
_FIGURES = ["accuracy", "risky_rate", "cost", "error_cost", "test_cost", "rules"]


@attrs.frozen
class Claim:
    """A statement to be tested, whether a run bears it out, and the figures that decide.

    Parameters
    ----------
    text : str
        The statement, with no full stop.
    holds : bool
        Whether the run bears it out.
    evidence : str
        The figures that decide, as a sentence with no full stop.

    Examples
    --------
    >>> print(Claim("pruning lowers the cost", 1.2 < 1.5, "It falls from 1.5 to 1.2"))
    Holds: pruning lowers the cost. It falls from 1.5 to 1.2.
    """

    text: str
    holds: bool = attrs.field(converter=bool)
    evidence: str

    def __str__(self) -> str:
        return f"{'Holds' if self.holds else 'Does not hold'}: {self.text}. {self.evidence}."


@attrs.frozen(eq=False, kw_only=True)
class Study:
    """The results of an experiment: a table, claims with their verdicts, and figures.

    `run_study` returns one. To make your own, pass every parameter by keyword; `means` turns a
    comparison into rows, and `domains.studies.plots` draws them. Printing a study shows all but
    its figures.

    Parameters
    ----------
    title : str
        The heading.
    method : str
        How the results were measured, in a few sentences.
    rows : pandas.DataFrame
        The results. The column `setting` names the policy or variant that a row measures.
        `NAME_se` is the standard error of `NAME`, and `paper_NAME` is the paper's value for it.
        `accuracy` and `risky_rate` (the costliest error) are fractions of all test cases, and
        `missing` is the fraction of values hidden. Costs are per case unless the name says
        otherwise.
    claims : iterable of Claim
        The statements tested. They are kept as a tuple.
    figures : mapping of str to matplotlib.figure.Figure
        The plots, by a short name. It may be empty.

    Examples
    --------
    >>> import pandas as pd
    >>> from domains.studies import Claim, plots
    >>> rows = pd.DataFrame(
    ...     {"setting": ["bold", "careful"], "accuracy": [0.9, 0.8], "cost": [4.0, 2.5]}
    ... )
    >>> bold, careful = rows["cost"]
    >>> study = Study(
    ...     title="Caution",
    ...     method="Made-up figures.",
    ...     rows=rows,
    ...     claims=[Claim("caution pays", careful < bold, f"It costs {careful}, not {bold}")],
    ...     figures={"costs": plots.beside_paper("Caution", rows, "cost", "accuracy")},
    ... )
    >>> print(study)
    Caution
    <BLANKLINE>
    setting accuracy cost
       bold    90.0%  4.0
    careful    80.0%  2.5
    <BLANKLINE>
    Holds: caution pays. It costs 2.5, not 4.0.
    <BLANKLINE>
    Made-up figures.
    >>> study.figures["costs"].get_suptitle()
    'Caution'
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
        """The claims as sentences.

        Returns
        -------
        list of str
            For each claim: its verdict, its text and its evidence.
        """
        return [str(claim) for claim in self.claims]

    def table(self) -> pd.DataFrame:
        """Format the rows for reading.

        Returns
        -------
        pandas.DataFrame
            `rows` as text. Rates are in percent, a standard error follows its mean as in
            `50.0% +-1.2`, and a missing value is `-`.
        """
        shown = pd.DataFrame({name: _texts(name, self.rows[name]) for name in self.rows})
        for name in self.rows:
            if f"{name}_se" in shown:
                errors = shown.pop(f"{name}_se").str.rstrip("%")
                shown[name] += (" +-" + errors).where(errors != "-", "")
        return shown

    def as_dict(self) -> dict[str, Any]:
        """Give the study as plain data, ready for `json.dumps`.

        Returns
        -------
        dict
            `title`, `method`, `rows` (a dict for each row, with None for a missing value) and
            `claims` (a dict for each claim). The figures are left out.
        """
        rows = self.rows.astype(object).where(self.rows.notna(), None).to_dict("records")
        claims = [attrs.asdict(claim) for claim in self.claims]
        return {"title": self.title, "method": self.method, "rows": rows, "claims": claims}


def _texts(name: str, column: pd.Series) -> pd.Series:
    figure = name.removeprefix("paper_").removesuffix("_se")
    if figure in (*RATES, "rules", "candidates"):
        form = RATES.get(figure, "{:,.0f}")
    elif pd.api.types.is_float_dtype(column):
        size = column.abs().max()
        form = "{:,.0f}" if size >= 1000 else "{:.1f}" if size >= 2 else "{:.3g}"
    else:
        form = "{}"
    return column.map(lambda value: "-" if pd.isna(value) else form.format(value))


def means(comparison: Comparison) -> pd.DataFrame:
    """Average a comparison's runs into a row for each policy.

    A standard error says how far the mean moves with the seed on this table, not on new data.

    Parameters
    ----------
    comparison : evaluators.Comparison
        The result of `compare`.

    Returns
    -------
    pandas.DataFrame
        The means of `accuracy`, `risky_rate`, `cost`, `error_cost`, `test_cost` and `rules`, and
        the standard error of each as `NAME_se`. The index, `setting`, holds the policies' names
        in the order given. Call `reset_index()` on it to get the `rows` of a `Study`.

    Raises
    ------
    InputError
        If a run failed, since a mean of the others would hide that.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import compare
    >>> X, y = pd.DataFrame({"x": ["a", "b"] * 10}), ["ok", "bad"] * 10
    >>> rows = means(compare("cs-bayes", X, y, folds=2, repeats=1)).reset_index()
    >>> rows[["setting", "accuracy", "accuracy_se"]]
        setting  accuracy  accuracy_se
    0  cs-bayes       1.0          0.0
    """
    runs = comparison.runs
    for run in runs[runs["status"] == "failed"].head(1).itertuples():
        raise InputError(f"the setting {run.policy!r} failed: {run.error}")
    groups = runs.rename(columns={"policy": "setting"}).groupby("setting", sort=False)[_FIGURES]
    return groups.mean().join(groups.sem().add_suffix("_se"))
