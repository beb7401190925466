"""What a category becomes as text, if a table holds it as a number, a boolean or a time."""

import re
from collections.abc import Iterable

from rulelearn.base import as_text
from rulelearn.data import TRUTH, Attribute

NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?")


def is_number(value: str) -> bool:
    """Whether it is how `as_text` spells a number."""
    return bool(NUMBER.fullmatch(value)) and as_text(float(value)) == value


def spellings(value: str, attribute: Attribute, more: Iterable[str] = ()) -> list[str]:
    """`more` are a language's own. One that is another category's name is left out."""
    if attribute.kind == "boolean":
        return [value, *(k for k, v in TRUTH.items() if v == value != k), f"{value == 'true':.1f}"]
    others = []
    if is_number(value):
        others = [value if "." in value else re.sub("(?=e)|$", ".0", value, count=1)]
    elif re.fullmatch(r"\d{4}-\d\d-\d\d(T[\d:]{8})?", value):
        others = [value.replace("T", " ") if "T" in value else f"{value} 00:00:00"]
    return [value, *(text for text in (*others, *more) if text not in attribute.codes)]
