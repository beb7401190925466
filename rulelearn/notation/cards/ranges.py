"""Ranges of totals as a person types them: `Total 6 or more: refuse.  Under 6: accept.`"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from rulelearn.base import InputError
from rulelearn.notation.tokens import Token, Tokens, split

_N = r"([-+]?\d+(?:\.\d+)?)"
# Each way to write a range, with what to add to its numbers for the least and the greatest total.
_FORMS: dict[str, tuple[int | None, int | None]] = {
    rf"{_N} ?\+|{_N} (?:or|and) (?:more|over|above|higher|up)": (0, None),
    rf"(?:>=|=>|\u2265|at least) {_N}": (0, None),
    rf"(?:>|over|above|more than) {_N}": (1, None),
    rf"{_N} (?:or|and) (?:less|fewer|under|below|lower)": (None, 0),
    rf"(?:<=|=<|\u2264|at most|up to) {_N}": (None, 0),
    rf"(?:<|under|below|less than) {_N}": (None, -1),
    rf"(?:from )?{_N}(?: to | ?- ?){_N}|(?:= )?{_N}": (0, 0),
    "any(?: total)?": (None, None),
}
_REST = (math.inf, -math.inf)  # `otherwise`, which has no bounds until the other ranges are known
_DASHES = str.maketrans("\u2212\u2013\u2014", "---")


class Range(NamedTuple):
    low: float
    high: float
    value: Any
    line: int


def spelled(tokens: Tokens) -> str:
    """The words in lower case, with plain minus signs. Quoted text stands as a quotation mark."""
    return " ".join(token.word or '"' for token in tokens).translate(_DASHES)


def bounds(tokens: Tokens) -> tuple[float, float] | None:
    """The least and the greatest total of a range, or None if the words are no range."""
    text = re.sub(r"^(risk )?(totals? )?|(?<=[\d+]) points?\b", "", spelled(tokens))
    if text == "otherwise":
        return _REST
    for form, (below, above) in _FORMS.items():
        if found := re.fullmatch(form, text):
            numbers = [float(number) for number in found.groups() if number]
            low = -math.inf if below is None else numbers[0] + below
            return low, math.inf if above is None else numbers[-1] + above
    return None


def between_colons(tokens: Tokens) -> list[list[Token]]:
    """The words between colons. That of `Total: 6 or more: refuse` parts nothing."""
    pieces = []
    for token in tokens:
        texts = [token.text] if token.quoted else filter(None, re.split("(:)", token.text))
        pieces += [token._replace(text=text) for text in texts]
    head, *parts = split(pieces, ":")
    if spelled(head) in ("total", "totals", "risk") and parts[1:] and bounds(parts[0]):
        head += parts.pop(0)
    return [head, *parts]


def ranges(tokens: Tokens, line: int) -> Iterator[Range]:
    """Each range of a statement that starts with one. Its value is the words after its colon."""
    head, *parts = between_colons(tokens)
    for place, part in enumerate(parts, 1):
        ends = (end for end in range(1, len(part)) if bounds(part[end:]))
        if (end := next(ends, None) if place < len(parts) else len(part)) is None:
            raise InputError(
                "each colon needs a range before it, as `6 or more`, `3 to 5` or `under 3`"
            )
        low, high = bounds(head) or (0, 0)
        backwards = low > high and (low, high) != _REST
        if backwards or any(math.isfinite(edge) and edge % 1 for edge in (low, high)):
            raise InputError(
                f"{spelled(head)!r} is no range of totals; use whole numbers, the lower first"
            )
        yield Range(low, high, part[:end], line)
        head = part[end:]


def joined(
    found: Sequence[Range], reach: tuple[int, int], what: str, source: str
) -> tuple[list[int], list[Any]]:
    """The starts and values of ranges that hold each total once. The ends need only `reach`."""

    def fault(at: Range, text: str) -> InputError:
        return InputError(f"{source}, line {at.line}: {text}")

    rests = [one for one in found if one[:2] == _REST]
    found = sorted((one for one in found if one[:2] != _REST), key=lambda one: one[:2])
    for rest in rests:
        if not found:
            raise fault(rest, "`Otherwise` needs another range, as `6 or more`; add one")
        if not (left := _left_by(found, rest)):
            raise fault(rest, "the other ranges leave no total for `Otherwise`; delete it")
        found = sorted(found + left, key=lambda one: one[:2])
    hole = "no range gives {} for a total of {:.0f}; widen one, or add one"
    for one, other in pairwise(found):
        last = max(one, other, key=lambda one: one.line)
        if other.low <= one.high:
            shared = other.low if math.isfinite(other.low) else one.high
            total = f"a total of {shared:.0f}" if math.isfinite(shared) else "every total"
            raise fault(last, f"two ranges overlap, and both hold {total}; narrow one")
        if other.low > one.high + 1:
            raise fault(last, hole.format(what, one.high + 1))
    if found[0].low > reach[0]:
        raise fault(found[0], hole.format(what, found[0].low - 1))
    if found[-1].high < reach[1]:
        raise fault(found[-1], hole.format(what, found[-1].high + 1))
    return [int(one.low) for one in found[1:]], [one.value for one in found]


def _left_by(found: Sequence[Range], rest: Range) -> list[Range]:
    """`rest` for each stretch of totals that lies outside these ranges, which are in order."""
    lows = [-math.inf, *(one.high + 1 for one in found)]
    highs = [*(one.low - 1 for one in found), math.inf]
    return [
        rest._replace(low=low, high=high)
        for low, high in zip(lows, highs, strict=True)
        if low <= high and low < math.inf and high > -math.inf
    ]
