"""How labels and attribute values are spelled, compared and printed."""

import json
import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np

from rulelearn.base.errors import InputError, suggest
from rulelearn.base.escaping import printable as printable

Label = str | int | float | bool

EPOCH = datetime(1970, 1, 1)
KEYWORDS = frozenset({"if", "and", "or", "then", "else", "in", "not", "is", "missing", "locked"})
_BARE = re.compile(r"[\w.+\-/%$@&?]+")


def plain(value: Any) -> Any:
    """The Python scalar inside a numpy one."""
    return value.item() if isinstance(value, np.generic) else value


def as_text(value: object) -> str:
    """One spelling for a value, whatever dtype it came in.

    >>> [as_text(value) for value in (1, 1.0, "1", True, 0.1)]
    ['1', '1', '1', 'true', '0.1']
    """
    value = plain(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    return str(value)


def find_label(label: object, labels: Sequence[Label]) -> int | None:
    """Where `label` stands in `labels`: by its text, or else by the only loose match.

    Labels typed into a file are text, while a table's may be numbers or booleans.

    >>> find_label("1", [0, 1]), find_label(" Bad", ["ok", "bad"]), find_label("x", ["ok"])
    (1, 1, None)
    """
    for spell in (as_text, _loosely):
        wanted = spell(label)
        places = [place for place, other in enumerate(labels) if spell(other) == wanted]
        if len(places) == 1:
            return places[0]
    return next((place for place, other in enumerate(labels) if other == label), None)


def locate(label: object, labels: Sequence[Label], fault: str) -> int:
    """As `find_label`, but a label that is not there is refused with `fault` and a suggestion."""
    if (place := find_label(label, labels)) is None:
        raise InputError(f"{fault}; {suggest(label, labels)}")
    return place


def _loosely(label: object) -> str:
    return re.sub(r"^(-?\d+)\.0+$", r"\1", " ".join(as_text(label).split()).casefold())


def quoted(value: object) -> str:
    """A name or value as rules print it: bare when that is unambiguous, else a JSON string.

    >>> print(quoted("foul"), quoted("x AND y"), quoted("in"))
    foul "x AND y" "in"
    """
    text = as_text(value)
    if _BARE.fullmatch(text) and text.casefold() not in KEYWORDS:
        return text
    return in_quotes(text)


def in_quotes(text: str) -> str:
    return printable(json.dumps(text, ensure_ascii=False))


def to_seconds(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds()


def from_seconds(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=seconds)
