"""A data set: a table with its labels and costs."""

import os
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs, Provenance
from evaluators.runs import journal
from rulelearn import InputError
from rulelearn.data import as_frame
from rulelearn.data.frames import as_column
from rulelearn.data.labels import factorize_labels
from rulelearn.io.cells.labels import locate_name


@attrs.frozen(eq=False, init=False)
class Domain:
    """A data set: a table, its labels, its costs and whom to credit.

    `load` gives the bundled and simulated ones. Your own can stand wherever they do: as a study's
    `table`, and in commands as `--domain FILE.py:NAME`.

    Parameters
    ----------
    name : str
        What titles and messages call the data.
    X : pandas.DataFrame, 2-d array or list of rows
        A row for each case, and a column for each attribute. It is kept as a DataFrame.
    y : pandas.Series, array, list or str
        The class of each row of `X`, by position; or the column of `X` that holds it, which is
        then taken out of `X`. It is kept as a Series.
    costs : evaluators.Costs, optional
        The error costs and test prices. Without them, every error costs 1 and tests are free.
    credit : str, optional
        Where the data came from, and on what terms.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> loans = Domain(
    ...     name="loans",
    ...     X=pd.DataFrame({"income": [20, 55, 70], "owns_home": ["no", "no", "yes"]}),
    ...     y=["bad", "ok", "ok"],
    ...     costs=Costs({("bad", "ok"): 10, ("ok", "bad"): 1}, tests={"income": 2}),
    ... )
    >>> loans.X.shape, loans.costs.tests[0].cost
    ((3, 2), 2.0)
    >>> list(Domain("owners", loans.X, "owns_home").X)
    ['income']
    """

    name: str
    X: pd.DataFrame = attrs.field(repr=False)
    y: pd.Series = attrs.field(repr=False)
    costs: Costs
    credit: str

    def __init__(
        self, name: str, X: Any, y: Any, costs: Costs | None = None, credit: str = ""
    ) -> None:
        if not isinstance(name, str):
            raise InputError("a domain's name comes first, as text: Domain(name, X, y, costs)")
        if not isinstance(costs, Costs | None):
            raise InputError(
                f"the costs of {name} must be a Costs, not a {type(costs).__name__}; "
                "make one with Costs({(true, predicted): cost}) or Costs.read(FILE)"
            )
        if not isinstance(credit, str):
            raise InputError(f"the credit of {name} must be text, not {credit!r}")
        try:
            X, y = _labelled(X, y)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        self.__attrs_init__(name, X, y, costs or Costs(), credit)  # type: ignore[attr-defined]
        note(self)


def note(domain: Domain) -> None:
    """Let any study that is running know this table, and its name, which is never a path."""
    if (study := journal.current()) is not None:
        name = os.path.basename(domain.name) if os.path.isfile(domain.name) else domain.name
        study.loaded.append(Provenance.of(domain.X, domain.y, name=name).as_dict())


def _labelled(X: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
    if isinstance(X, str):
        raise InputError("X must be the table itself; read a file with rulelearn.read_table")
    frame, y = as_frame(X), as_column(y)
    if isinstance(y, str):
        target = frame.columns[locate_name(y, frame.columns, f"there is no column {y!r}")]
        frame, y = frame.drop(columns=target), frame[target]
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    factorize_labels(y, len(frame))  # refuses what are no classes for these rows
    if not isinstance(y, pd.Series):
        y = pd.Series(y if np.ndim(y) == 1 else np.ravel(y)).set_axis(frame.index)
    return frame, y
