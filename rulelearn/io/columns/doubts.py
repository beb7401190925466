"""Warnings for a column that was read in the likelier of two ways. Each is a message or None."""

import re

import numpy as np

from rulelearn.io.cells import dates, labels, numbers
from rulelearn.io.columns.conventions import ParsedColumn
from rulelearn.io.columns.distinct import DistinctTexts, likely_kind
from rulelearn.io.options import type_option

_MANY_CODES = 50
_CODE_NAME = re.compile(
    r"\b(?:id|key|no|nr|num|number|ref|account|sku|ean|upc|isbn|ssn|fips|plz|cep)\b"
    r"|code|zip|postal|phone"
)


def padded(name: str, texts: list[str]) -> str | None:
    """Fixed-width exports pad amounts with zeros, which makes them look like codes."""
    first = next((text for text in texts if re.match(r"0[0-9]", text)), None)
    if len(texts) <= _MANY_CODES or first is None or _names_codes(name):
        return None
    return (
        f"column {name!r} has leading zeros, as in {first[:40]!r}, so its {len(texts):,} values "
        f"were read as categories; if they are amounts, pass {type_option(name, 'numeric')}"
    )


def stored_as_text(name: str, column: DistinctTexts) -> str | None:
    """A file's own types stand, even where its writer made text of numbers or dates."""
    if len(column.texts) <= _MANY_CODES or _names_codes(name):
        return None
    if (kind := likely_kind(column)) == "categorical":
        return None
    return (
        f"the file stores column {name!r} as text, so values such as {column.texts[0][:40]!r} were "
        f"read as categories; if they are not, pass {type_option(name, kind)}"
    )


def _names_codes(name: str) -> bool:
    return bool(_CODE_NAME.search(labels.name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def serials(column: ParsedColumn, values: np.ndarray) -> str | None:
    """A spreadsheet stores a date as its count of days since 1900."""
    if "date" not in labels.name_key(column.name).split() or column.parsed.unit:
        return None
    if not (len(values) and ((values > 10_000) & (values < 80_000)).all()):
        return None
    return (
        f"{column.quote(values > 0)} was read as a number; if it is a spreadsheet's serial "
        f"date, pass {type_option(column.name, 'date')}"
    )


def century(column: ParsedColumn, values: np.ndarray) -> str | None:
    """3/4/55 is as likely to be a birth in 1955 as a maturity in 2055."""
    years = values.astype("datetime64[Y]").astype(int) + 1970
    guessed = (years >= 2035) & (years <= 2068)
    for at in np.flatnonzero(guessed).tolist():
        guessed[at] = str(years[at]) not in numbers.to_ascii(column.distinct.texts[at])
    if not guessed.any():
        return None
    year = years[column.distinct.codes[column.distinct.first(guessed)[0]]]
    return (
        f"{column.quote(guessed)} was read as in {year}; if it is in {year - 100}, save "
        f"the file with years of four digits"
    )


def months(column: ParsedColumn) -> str | None:
    """Dec-11 is how a spreadsheet shows December 2011, but it may be a day without its year."""
    texts = column.distinct.texts
    if not texts or not all(map(dates.may_be_day, texts)):
        return None
    return (
        f"{column.quote(np.ones(len(texts), bool))} was read as a month and a year; confirm "
        f"{type_option(column.name, 'date')}, or if it is a day, pass "
        f"{type_option(column.name, 'categorical')}"
    )
