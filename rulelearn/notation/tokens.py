"""The words of a rules file, grouped into statements."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulelearn.base import InputError

_DOUBLE, _SINGLE = "\u201c\u201d\u201e\u00ab\u00bb", "\u2018\u2019\u201a"
_SIGNS = "=<>!\u2260\u2264\u2265"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\ufeff\u200b]*)(?:
        (?P<comment>\#.*|$)
      | "(?P<json>(?:[^"\\]|\\.)*)"
      | ["{_DOUBLE}](?P<smart>[^"{_DOUBLE}]*)["{_DOUBLE}]
      | ['{_SINGLE}](?P<single>.*?)['{_SINGLE}](?!\w)
      | (?P<open>["'{_DOUBLE}{_SINGLE}])
      | (?P<mark>[{_SIGNS}]+|[{{}}()\[\],]|[^\s{_SIGNS}{{}}()\[\],"]+)
    )""",
    re.VERBOSE,
)


class Token(NamedTuple):
    text: str
    quoted: bool
    spaced: bool  # whether a space stood before it

    @property
    def word(self) -> str:
        """What to compare with keywords and signs. Quoted text is never one."""
        return "" if self.quoted else self.text.casefold()


Tokens = Sequence[Token]


def statements(text: str, source: str) -> Iterator[tuple[int, list[Token]]]:
    """Each statement, with its first line's number.

    A line that opens with AND or THEN goes on from the one before, as does a rule from its name.
    """
    start, held = 0, list[Token]()
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        tokens = list(_tokens(line, f"{source}, line {number}"))
        if held and tokens and _continues(held, tokens[0].word):
            held += tokens
        elif tokens:
            if held:
                yield start, held
            start, held = number, tokens
    if held:
        yield start, held


def _continues(held: Tokens, word: str) -> bool:
    if word in ("if", "else", "locked") and held[-1].word.endswith(":"):
        return {"then", "else", "caution"}.isdisjoint(t.word.removesuffix(":") for t in held)
    return word in ("and", "then")


def _tokens(line: str, place: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(line):
        kind = str(found.lastgroup)
        if kind == "comment":
            return
        if kind == "open":
            raise InputError(f"{place}: a quote is opened and never closed; close it")
        text = _unescaped(found[kind]) if kind in ("json", "smart") else found[kind]
        yield Token(text, kind != "mark", bool(found["space"]))


def _unescaped(text: str) -> str:
    """JSON's escapes. Text that is not valid JSON, such as a Windows path, stands as typed."""
    try:
        return json.loads(f'"{text}"', strict=False)
    except ValueError:
        return text


def split(tokens: Tokens, word: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.word == word:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def phrase(tokens: Tokens, what: str) -> str:
    """A name or value: one quoted token, or bare ones joined as they were typed."""
    if not tokens:
        raise InputError(f"{what} is missing")
    text = "".join(" " * token.spaced + token.text for token in tokens)[tokens[0].spaced :]
    if len(tokens) > 1 and any(token.quoted for token in tokens):
        raise InputError(
            f"cannot read {text[:80]!r} as {what}; put all of it in one pair of quotes"
        )
    return text
