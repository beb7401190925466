"""Values for one case, as a person types them, in a fitted model's terms."""

import math
import warnings
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

import attrs
import numpy as np
import pandas as pd

from policies.model.fitted import Fitted
from policies.model.outliers import warn_of_outliers
from rulelearn import Cases, InputError, InputWarning, encode
from rulelearn.base import as_text, checks, find_label, plain, suggest, warn
from rulelearn.data import TRUTH, Attribute
from rulelearn.data.columns import NO_READING, column_reading
from rulelearn.io.cells.labels import find_name
from rulelearn.io.formats.frames import as_frame, named_frame
from rulelearn.notation.quantities import quantity

Answer = str | float | datetime | None


def column_named(fitted: Fitted, name: object) -> str:
    """The training column that a name stands for, whatever its case and spacing."""
    place = find_name(name, fitted.columns)
    if place is None:
        raise InputError(f"there is no attribute {name!r}; {suggest(name, fitted.schema.names)}")
    return fitted.columns[place]


def read_answers(fitted: Fitted, given: Any) -> dict[str, Answer]:
    """Checked values by column, from a mapping, a row or pairs. None stands for a gap."""
    is_pairs = type(given) in (list, tuple) and all(type(pair) is tuple for pair in given)
    if not (is_pairs or isinstance(given, Mapping | pd.Series)) and _is_table(given):
        if len(frame := as_frame(given)) != 1:
            raise InputError(f"a consultation is for one case, not {len(frame)}; use consult")
        given = {name: column.array[0] for name, column in frame.items()}
    if isinstance(given, pd.Series):
        given = list(zip(given.index, given.array, strict=True))  # `items` widens narrow floats
    pairs = list(given.items()) if hasattr(given, "items") else given
    if not isinstance(pairs, list | tuple) or not all(isinstance(p, tuple) for p in pairs):
        raise InputError(f"give a case's values as {{attribute: value}}, not {given!r}")
    answers: dict[str, Answer] = {}
    for typed, value in pairs:
        name = column_named(fitted, typed)
        answer = _answer(fitted, name, value)
        if answers.setdefault(name, answer) != answer:
            raise InputError(f"{name!r} is given two values; keep one")
    warn_of_outliers(fitted, as_case(fitted, answers))
    return answers


def _is_table(given: Any) -> bool:
    with suppress(InputError):
        return isinstance(given, pd.DataFrame) or named_frame(given)[1]
    return False


def as_case(fitted: Fitted, answers: dict[str, Answer]) -> Cases:
    names = (*fitted.schema.names, *fitted.schema.amounts)
    row = {name: pd.Series([answers.get(name)], dtype=object) for name in names}
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # given when it was read
        return encode(pd.DataFrame(row, index=[0]), fitted.schema)


def _answer(fitted: Fitted, name: str, value: Any) -> Answer:
    if not pd.api.types.is_scalar(value):
        raise InputError(f"{name!r} takes one value, not {value!r}")
    if name in fitted.schema.names:
        attribute = fitted.schema[name]
    elif name in (*fitted.matrix().columns, *fitted.schema.amounts):
        attribute = Attribute(name, "numeric")
    else:
        return None
    if isinstance(value, np.floating) and fitted.reading and fitted.reading.current:
        value = float(str(value))
    reading = column_reading(attribute, fitted.reading or NO_READING)
    text = "" if pd.isna(value) else as_text(value).strip()
    if text in ("", "?", *reading.gaps) and text not in attribute.codes:
        return None
    if attribute.kind == "numeric":
        attribute = fitted.schema.with_unit(attribute)
        if isinstance(value, timedelta | np.timedelta64):
            seconds = pd.Timedelta(value).total_seconds()
            return _number(attribute, f"{seconds:f} s", ".") if attribute.unit else seconds
        is_number = checks.is_number(plain(value))
        return float(value) if is_number else _number(attribute, text, reading.decimal)
    if attribute.kind == "date":
        return _date(name, value)
    return _category(attribute, as_text(value))


def _category(attribute: Attribute, text: str) -> str:
    truths = [TRUTH.get(value.casefold(), value) for value in attribute.values]
    truth = TRUTH.get(text.strip().casefold())
    place = find_label(text, attribute.values)
    if place is None and truth and sorted(truths) == ["false", "true"]:
        place = truths.index(truth)
    if place is not None:
        return attribute.values[place]
    if attribute.ordinal:
        raise InputError(
            f"{attribute.name!r} has no level {text!r}; {suggest(text, attribute.values)}"
        )
    warn(
        f"the model never saw {attribute.name} = {text!r}, so that tells it nothing; "
        + suggest(text, attribute.values)
    )
    return text


def _number(attribute: Attribute, text: str, decimal: str | None) -> float:
    """Either decimal mark will do; where both fit, the training file's, or else the point."""
    if attribute.binary and (truth := TRUTH.get(text.casefold())):
        return float(truth == "true")
    fraction = attrs.evolve(attribute, largest=1)  # an answer of 12 is never meant as 1200%
    value = quantity(fraction, text, decimal or (None if "," in text else "."))
    if math.isnan(value):
        raise InputError(f"{attribute.name!r} takes a number, not {text!r}")
    return value


def _date(name: str, value: Any) -> datetime:
    if not isinstance(value, date | np.datetime64):
        value = pd.to_datetime(as_text(value).strip(), format="ISO8601", errors="coerce")
    if pd.isna(value):
        raise InputError(f"{name!r} takes a date, written as 2024-01-31")
    return pd.Timestamp(value).to_pydatetime()
