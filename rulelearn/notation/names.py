"""The name before a rule or a line of points, as in `high debt: IF ...`."""

import re

from rulelearn.base import InputError
from rulelearn.notation.tokens import Token, Tokens, phrase

_ELSE = ("else", "default", "otherwise")
_LEADERS = (*_ELSE, "locked")  # the words that may stand before IF
_NUMBERING = re.compile(r"^(\d+ ?[.:)]|-) +")


def unnumbered(tokens: list[Token]) -> list[Token]:
    """Without the numbers at the start, as `show` prints them."""
    words = [token.word for token in tokens]
    start = next((n for n, word in enumerate(words) if not re.fullmatch(r"[-\d.,:)e+]+", word)), 0)
    return tokens[start:]


def name_in(label: Tokens) -> str:
    """The name in some words that end with a colon."""
    return phrase(_without_colon(label), "the name before the colon")


def _without_colon(label: Tokens) -> list[Token]:
    *others, last = label
    return others + [last._replace(text=last.text[:-1])] * (last.text != ":")


def named(tokens: list[Token]) -> tuple[str | None, list[Token]]:
    """A statement's name if it has one, and the rest of it.

    A number before a colon is no name, and nor is a word such as ELSE.
    """
    words = [token.word.removesuffix(":") for token in tokens]
    colons = [n for n in range(1, len(tokens) - 1) if tokens[n - 1].word.endswith(":")]
    first = len(tokens) - len(unnumbered(tokens))
    keyword = words[first] in (*_LEADERS, "evidence", "caution")
    starts = ("if", "else") if keyword else ("if", *_LEADERS)
    end = next((n for n in colons if words[n] in starts), 0)
    if not end or "if" in words[first : min(first + 2, end)] or "then" in words[:end]:
        return None, tokens
    if end <= first and re.search(r"[-\d]", "".join(words[:end])):
        return None, tokens
    if end == first + 1 and words[first] in _LEADERS and words[end] == "if":
        return None, tokens
    label, rest = _without_colon(tokens[:end]), tokens[end:]
    if label and label[-1].quoted and words[first : len(label) - 1] in ([], ["locked"], ["else"]):
        return label[-1].text, [*label[first:-1], *rest]
    name = _NUMBERING.sub("", name_in(tokens[:end]))
    if words[first] in ("locked", "else"):
        raise InputError(f"put the name in quotes, as {name[:80]!r} starts with a keyword")
    return name, rest
