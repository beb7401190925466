"""CSV output in which text stays text when a spreadsheet opens it."""

import re
from typing import BinaryIO

import numpy as np
import pandas as pd

from rulelearn.base.streams import shown

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
# Signs alone, or one signed number with its currency or percent sign, can call nothing.
_HARMLESS = re.compile(r" *(?:[+-]+|[+-] ?[$€£¥]?[\d.,][\d., ']*(?:[eE][+-]?\d+)? ?[%$€£¥]?) *")


def write_csv(frame: pd.DataFrame, file: BinaryIO, *, header: bool = True) -> None:
    """Write UTF-8 CSV, with an apostrophe before any text that would run as a formula.

    Parameters
    ----------
    frame : pandas.DataFrame
        The rows to write. Its index is left out.
    file : binary file
        An open file, such as `open(path, "wb")`. A terminal is sent no control characters.
    header : bool
        Whether to write the column names first. Pass `False` for every chunk after the first.

    Returns
    -------
    None

    Examples
    --------
    >>> import io
    >>> out = io.BytesIO()
    >>> write_csv(pd.DataFrame({"=x": ["=1+1", "-5", "+"]}), out)
    >>> out.getvalue().decode().split()
    ["'=x", "'=1+1", '-5', '+']
    """
    file, columns = shown(file), [_fields(column) for _, column in frame.items()]
    if header:
        file.write(_lines([[_field(str(name))] for name in frame.columns]))
    file.write(_lines(columns))


def _fields(column: pd.Series) -> list[str]:
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        column = column.map(str, na_action="ignore")  # 1 and True would count as one value
    codes, values = pd.factorize(column)
    texts = values.astype(str).tolist()
    if not pd.api.types.is_numeric_dtype(values.dtype):
        texts = [_field(text) for text in texts]
    return np.array([*texts, ""], dtype=object)[codes].tolist()


def _field(text: str) -> str:
    if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = "'" + text
    # Semicolons and tabs are quoted too, since some spreadsheets split on them.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text


def _lines(columns: list[list[str]]) -> bytes:
    rows = (",".join(row) or '""' for row in zip(*columns, strict=True))
    return "".join(row + "\n" for row in rows).encode(errors="backslashreplace")
